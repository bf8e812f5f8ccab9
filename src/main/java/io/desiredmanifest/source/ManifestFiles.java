package io.desiredmanifest.source;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.desiredmanifest.manifest.Limits;
import io.desiredmanifest.manifest.ManifestReader;
import io.desiredmanifest.manifest.TooLargeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests at one path of a tree, with its kustomizations built. They stay on disk until they are read. */
final class ManifestFiles implements AutoCloseable {
    private static final Pattern MANIFEST_NAME = Pattern.compile("(?is).*\\.(yaml|yml|json)");
    private static final String LFS_POINTER = "version https://git-lfs";

    /** A file that was {@code found} in a folder may turn out to be no manifest. */
    private record Entry(String name, Path file, boolean found) {}

    private final Tree tree;
    private final Kustomize kustomize;
    private final Scratch scratch;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Path> visited = new HashSet<>();
    private Scratch.@Nullable Folder outputs;
    private long bytes;
    private long builtBytes;

    private ManifestFiles(Tree tree, Kustomize kustomize, Scratch scratch) {
        this.tree = tree;
        this.kustomize = kustomize;
        this.scratch = scratch;
    }

    /** Lists a file, a kustomization or a folder. {@code start} is a real path in the tree. */
    static ManifestFiles at(Tree tree, Path start, boolean recursive, Kustomize kustomize, Scratch scratch) {
        ManifestFiles files = new ManifestFiles(tree, kustomize, scratch);
        try {
            if (Files.isDirectory(start)) {
                files.addFolder(start, recursive);
            } else {
                files.add(new Entry(tree.name(start), start, false));
            }
            return files;
        } catch (IOException e) {
            files.close();
            throw Tree.unreadable(tree.name(start), e);
        } catch (RuntimeException e) {
            files.close();
            throw e;
        }
    }

    long bytes() {
        return bytes;
    }

    void readInto(ManifestReader reader, String originPrefix) {
        for (Entry entry : entries) {
            byte[] text = Tree.bytes(entry.file(), entry.name());
            String origin = originPrefix + entry.name();
            if (new String(text, 0, Math.min(text.length, LFS_POINTER.length()), US_ASCII).equals(LFS_POINTER)) {
                reader.error(origin, "the file is kept in Git LFS, which is not fetched; commit the file itself");
            } else if (entry.found()) {
                reader.fileIfManifest(origin, text);
            } else {
                reader.file(origin, text);
            }
        }
    }

    @Override
    public void close() {
        if (outputs != null) {
            outputs.close();
        }
    }

    private void addFolder(Path folder, boolean recursive) throws IOException {
        if (!visited.add(folder)) {
            return;
        }
        if (KustomizationCheck.isKustomization(folder)) {
            addBuild(folder);
            return;
        }
        List<Path> children;
        try (Stream<Path> listing = Files.list(folder)) {
            children = listing.filter(child -> !child.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        }
        for (Path child : children) {
            if (recursive && Files.isSymbolicLink(child)) {
                // One that leads nowhere may have been a folder of manifests, whose objects would now be pruned.
                tree.resolve(child);
            }
            if (Files.isDirectory(child)) {
                if (recursive) {
                    addFolder(tree.resolve(child), true);
                }
            } else if (MANIFEST_NAME.matcher(child.getFileName().toString()).matches()) {
                Path file = tree.resolve(child);
                if (visited.add(file)) {
                    add(new Entry(tree.name(child), file, true));
                }
            }
        }
    }

    private void addBuild(Path folder) throws IOException {
        if (outputs == null) {
            outputs = scratch.newFolder();
        }
        Path output = outputs.path().resolve(entries.size() + ".yaml");
        kustomize.build(tree, folder, output);
        add(new Entry("the output of kustomize for " + tree.name(folder), output, false));
        builtBytes += Files.size(output);
        if (builtBytes > Limits.BYTES) {
            throw new TooLargeException("the kustomizations give more than 32 MiB, the limit of a set");
        }
    }

    private void add(Entry entry) throws IOException {
        entries.add(entry);
        bytes += Files.size(entry.file());
    }
}
