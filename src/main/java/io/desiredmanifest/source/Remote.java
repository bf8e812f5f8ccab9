package io.desiredmanifest.source;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One repository as one credential sees it. Its followers share lookups and checkouts; nobody else does, and nobody else
 * waits for it.
 */
final class Remote {
    /** The refs as they were at a time of {@link System#nanoTime} or later. */
    record Refs(long askedAt, Map<String, String> ids) {
        /** The id of a branch or tag, or of the default branch. */
        String find(@Nullable String ref) {
            String name = ref == null ? "HEAD" : ref;
            List<String> found = Stream.of(name, "refs/heads/" + name, "refs/tags/" + name)
                    .filter(ids::containsKey)
                    .map(full -> ids.getOrDefault(full, ""))
                    .distinct()
                    .toList();
            if (found.size() > 1) {
                throw new SourceUnavailableException(
                        name + " is both a branch and a tag; write refs/heads/" + name + " or refs/tags/" + name);
            }
            if (found.isEmpty()) {
                throw new SourceUnavailableException(
                        ref == null
                                ? "the repository has no default branch; set ref"
                                : "the repository has no branch or tag " + ref + "; a commit needs its full id");
            }
            return found.getFirst();
        }
    }

    /** The files of one commit. */
    record Checkout(String commit, Scratch.Folder folder) {}

    private final GitClient client;
    private final Pool<String, Fetch> fetches = new Pool<>(Fetch::delete);
    private final Attempts lookups = new Attempts();
    private @Nullable Refs refs;

    Remote(GitClient client) {
        this.client = client;
    }

    /** The refs, no older than {@code maxAge}. */
    Refs refs(Duration maxAge) {
        long oldest = System.nanoTime() - maxAge.toNanos();
        return lookups.run(() -> {
            if (refs == null || refs.askedAt() - oldest <= 0) {
                refs = null;
                refs = new Refs(System.nanoTime(), client.refs());
            }
            return refs;
        });
    }

    /** Keeps the checkout of {@code id} from being deleted. It is fetched when it is first asked for. */
    Pool<String, Fetch>.Lease hold(String id) {
        return fetches.take(id, Fetch::new);
    }

    final class Fetch {
        private final String id;
        private final Attempts attempts = new Attempts();
        private volatile @Nullable Checkout checkout;

        private Fetch(String id) {
            this.id = id;
        }

        Checkout checkout() {
            return attempts.run(() -> {
                Checkout present = checkout;
                // Something may have cleaned the temporary folder.
                if (present == null || !present.folder().path().toFile().exists()) {
                    present = fetch();
                    checkout = present;
                }
                return present;
            });
        }

        private Checkout fetch() {
            Scratch.Folder folder = client.scratch().newFolder();
            try {
                return new Checkout(client.checkOut(id, folder.path()), folder);
            } catch (RuntimeException e) {
                folder.close();
                throw e;
            }
        }

        private void delete() {
            Checkout present = checkout;
            if (present != null) {
                present.folder().close();
            }
        }
    }

    /** Runs one attempt at a time. Those who waited for one that failed share its failure instead of queueing more. */
    private static final class Attempts {
        private @Nullable RuntimeException failure;
        private long failedAt;

        <T> T run(Supplier<T> attempt) {
            long arrived = System.nanoTime();
            synchronized (this) {
                if (failure != null && failedAt - arrived > 0) {
                    throw failure;
                }
                try {
                    return attempt.get();
                } catch (RuntimeException e) {
                    if (!Thread.currentThread().isInterrupted()) {
                        failure = e;
                        failedAt = System.nanoTime();
                    }
                    throw e;
                }
            }
        }
    }
}
