package io.desiredmanifest.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.desiredmanifest.api.Action;
import io.desiredmanifest.api.Names;
import io.desiredmanifest.api.Problem;
import io.desiredmanifest.cluster.ApiException;
import io.desiredmanifest.cluster.ApiResource;
import io.desiredmanifest.cluster.Parallel;
import io.desiredmanifest.manifest.GroupKind;
import io.desiredmanifest.manifest.Kinds;
import io.desiredmanifest.manifest.ObjectKey;
import io.desiredmanifest.plan.Masking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;

/** Looks inside a Namespace or a CRD for objects that its deletion must not take along. */
final class Contents {
    private final Scope scope;
    private final boolean isNamespace;
    private final GroupKind defined;
    private final ObjectKey key;
    private final List<Problem> warnings;
    private final Set<String> unlisted = new ConcurrentSkipListSet<>();

    Contents(Scope scope, ObjectNode container, List<Problem> warnings) {
        this.scope = scope;
        this.key = ObjectKey.of(container);
        this.isNamespace = key.is(Kinds.NAMESPACE);
        this.defined = new GroupKind(
                container.at("/spec/group").asText(),
                container.at("/spec/names/kind").asText());
        this.warnings = warnings;
    }

    /** One such object, and why it is needed. */
    Optional<String> needed() {
        Predicate<ObjectKey> inside = inner -> isNamespace ? inner.namespace().equals(key.name()) : inner.is(defined);
        return scope.set().targets().keySet().stream()
                .filter(inside)
                .findFirst()
                .map(wanted -> wanted + ", which is in the set")
                .or(this::guarded)
                // What the plan releases is known also of a kind that the account may not list.
                .or(() -> scope.earlier().keySet().stream()
                        .filter(inside.and(this::released))
                        .min(Comparator.naturalOrder())
                        .map(kept -> kept + ", which is released"));
    }

    private boolean released(ObjectKey inner) {
        return scope.planned(inner)
                .filter(change -> change.action() == Action.Release)
                .isPresent();
    }

    /** As {@link #needed}, for a replacement, after which the set's own objects are created again. */
    Optional<String> guarded() {
        List<ApiResource> kinds = scope.set().catalog().listable().stream()
                .filter(kind ->
                        isNamespace ? kind.namespaced() : kind.groupKind().equals(defined))
                .toList();
        Optional<String> found = Parallel.map(kinds, kind -> search(kind, isNamespace ? key.name() : "")).stream()
                .flatMap(Optional::stream)
                .findFirst();
        if (found.isEmpty() && !unlisted.isEmpty()) {
            warnings.add(key.problem(
                    null,
                    Masking.shorten(
                            "The account may not list these kinds, so protected objects among them were not seen: "
                                    + String.join(", ", unlisted))));
        }
        return found;
    }

    private Optional<String> search(ApiResource kind, String namespace) {
        List<String> found = new ArrayList<>();
        try {
            scope.client().reader().listMetadata(kind, namespace, "", item -> {
                ObjectKey inner = kind.groupKind()
                        .key(
                                item.at("/metadata/namespace").asText(""),
                                item.at("/metadata/name").asText());
                whyNeeded(inner, item).ifPresent(reason -> found.add(inner + ", which " + reason));
                return found.isEmpty();
            });
        } catch (ApiException e) {
            if (e.passing()) {
                throw e;
            }
            if (e.code() == 403) {
                unlisted.add(kind.kind());
            }
        }
        return found.stream().findFirst();
    }

    private Optional<String> whyNeeded(ObjectKey inner, JsonNode metadata) {

        // Controllers copy annotations to the objects that they make, such as a Deployment's ReplicaSets.
        boolean derived = metadata.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(reference -> reference.path("kind").asText().equals("Deployment"));
        if (Protection.forbidden(metadata) && !derived) {
            return Optional.of("is annotated " + Names.PRUNE + ": \"false\"");
        }
        if (scope.planned(inner).isPresent()) {
            return Optional.of("is released").filter(_ -> released(inner));
        }
        if (inner.is(Kinds.DESIRED_MANIFEST)) {
            return Optional.of("would be deleted with it");
        }
        return scope.otherOwner(metadata).map(owner -> "belongs to DesiredManifest " + owner);
    }
}
