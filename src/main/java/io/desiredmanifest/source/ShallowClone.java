package io.desiredmanifest.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.desiredmanifest.manifest.Limits;
import io.desiredmanifest.manifest.TooLargeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jgit.internal.storage.file.FileRepository;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.PackParser;
import org.eclipse.jgit.treewalk.TreeWalk;

/** A repository that receives one commit, within limits, and writes out its files with no filter or hook. */
final class ShallowClone extends FileRepository {
    private static final int PACK_HEADER = 12;
    private static final int MAX_LINK = 4096;

    private final Meter meter;
    private final SourceLimits limits;

    ShallowClone(Path emptyFolder, Meter meter, SourceLimits limits) throws IOException {
        super(layOut(emptyFolder).toFile());
        this.meter = meter;
        this.limits = limits;
    }

    /** JGit's own create() starts a shell to learn the umask. */
    private static Path layOut(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("objects/pack"));
        Files.createDirectories(folder.resolve("refs"));
        Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/main\n");
        Files.writeString(folder.resolve("config"), "[core]\nbare = true\n");
        return folder;
    }

    @Override
    public ObjectInserter newObjectInserter() {
        ObjectInserter inserter = super.newObjectInserter();
        return new ObjectInserter.Filter() {
            @Override
            protected ObjectInserter delegate() {
                return inserter;
            }

            @Override
            public PackParser newPackParser(InputStream in) throws IOException {
                // JGit sizes an array by the count in the header.
                byte[] header = in.readNBytes(PACK_HEADER);
                if (header.length == PACK_HEADER) {
                    checkFiles(Integer.toUnsignedLong(ByteBuffer.wrap(header).getInt(8)));
                }
                PackParser parser = inserter.newPackParser(
                        new SequenceInputStream(new ByteArrayInputStream(header), meter.pack(in)));
                parser.setMaxObjectSizeLimit(Limits.BYTES);
                return parser;
            }
        };
    }

    /** Writes the files of a commit or tag into an empty folder, and returns the commit's id. */
    String checkOut(ObjectId id, Path folder) throws IOException {
        try (RevWalk commits = new RevWalk(this);
                TreeWalk walk = new TreeWalk(this)) {
            RevCommit commit = commits.parseCommit(id);
            walk.addTree(commit.getTree());
            Map<Path, ObjectId> links = new LinkedHashMap<>();
            long bytes = 0;
            for (int files = 1; walk.next(); files++) {
                Meter.giveWay();
                checkFiles(files);
                Path path = target(walk, folder);
                if (walk.isSubtree()) {
                    Files.createDirectory(path);
                    walk.enterSubtree();
                } else if (FileMode.SYMLINK.equals(walk.getRawMode(0))) {
                    links.put(path, walk.getObjectId(0));
                } else if (FileMode.GITLINK.equals(walk.getRawMode(0))) {
                    links.put(path, ObjectId.zeroId());
                } else {
                    ObjectLoader blob = walk.getObjectReader().open(walk.getObjectId(0));
                    bytes += blob.getSize();
                    write(blob, path, bytes);
                }
            }
            // Links come last, so that nothing is written through one. Tree checks where each leads when it is read.
            for (Map.Entry<Path, ObjectId> link : links.entrySet()) {
                Files.createSymbolicLink(
                        link.getKey(),
                        link.getValue().equals(ObjectId.zeroId())
                                ? Tree.SUBMODULE
                                : Path.of(new String(open(link.getValue()).getCachedBytes(MAX_LINK), UTF_8)));
            }
            return commit.name();
        }
    }

    private static Path target(TreeWalk walk, Path folder) {
        if (walk.getDepth() >= Limits.DEPTH) {
            throw new TooLargeException("the commit's folders are nested more than 200 deep, the limit");
        }
        Path path = folder.resolve(walk.getPathString());
        if (!path.startsWith(folder) || !path.equals(path.normalize())) {
            throw new SourceUnavailableException("the commit holds a path that leaves the checkout");
        }
        return path;
    }

    private void write(ObjectLoader blob, Path file, long total) throws IOException {
        if (total > limits.checkoutBytes()) {
            throw new TooLargeException(
                    "the commit's files are larger than " + (limits.checkoutBytes() >> 20) + " MiB, the limit");
        }
        try (OutputStream out = Files.newOutputStream(file, CREATE_NEW)) {
            blob.copyTo(out);
        }
    }

    private void checkFiles(long count) {
        if (count > limits.files()) {
            throw meter.refuse(new TooLargeException(
                    "the commit has more than " + limits.files() + " files and folders, the limit"));
        }
    }
}
