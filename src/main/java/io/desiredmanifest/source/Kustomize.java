package io.desiredmanifest.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.desiredmanifest.manifest.Limits;
import io.desiredmanifest.manifest.TooLargeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs the real kustomize on a checked kustomization: no shell, no environment, and bounded time, memory and output. */
final class Kustomize {
    private static final long MAX_MEMORY_KIB = 256 << 10;
    private static final int MAX_MESSAGE = 600;

    private final String program;
    private final Duration timeLimit;

    /** The processes share the container's memory with the operator. */
    private final Semaphore running = new Semaphore(2, true);

    Kustomize(String program, Duration timeLimit) {
        // The process starts in another folder.
        this.program = program.contains("/") ? Path.of(program).toAbsolutePath().toString() : program;
        this.timeLimit = timeLimit;
    }

    void build(Tree tree, Path folder, Path output) throws IOException {
        Path errors = output.resolveSibling("errors");
        ProcessBuilder command = new ProcessBuilder(program, "build", folder.toString())
                .directory(output.resolveSibling(".").toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        command.environment().clear();
        try {
            running.acquire();
            try {
                KustomizationCheck.check(tree, folder);
                if (run(command, output, errors) != 0) {
                    throw new SourceUnavailableException(
                            "kustomize failed in " + tree.name(folder) + ": " + explain(errors, tree));
                }
            } finally {
                running.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SourceUnavailableException("interrupted");
        }
    }

    private int run(ProcessBuilder command, Path output, Path errors) throws IOException, InterruptedException {
        Process process;
        try {
            process = command.start();
        } catch (IOException e) {
            throw new SourceUnavailableException("cannot start " + program + "; install it, or set DM_KUSTOMIZE");
        }
        try {
            process.getOutputStream().close();
            long deadline = System.nanoTime() + timeLimit.toNanos();
            while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
                if (Files.size(output) + Files.size(errors) > Limits.BYTES) {
                    throw new TooLargeException("kustomize wrote more than 32 MiB, the limit of a set");
                }
                if (memoryKib(process) > MAX_MEMORY_KIB) {
                    throw new TooLargeException("kustomize needs more than 256 MiB of memory, the limit");
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new SourceUnavailableException(
                            "kustomize took longer than " + timeLimit.toSeconds() + " s, the limit");
                }
            }
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Zero where there is no /proc, and once the process has ended. */
    private static long memoryKib(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            return 0;
        }
    }

    /** The error, less the objects, patches and literals that kustomize prints with it: they may be a Secret's. */
    private static String explain(Path errors, Tree tree) throws IOException {
        String text;
        try (InputStream in = Files.newInputStream(errors)) {
            text = new String(in.readNBytes(16 << 10), UTF_8);
        }
        String message = text.lines()
                .dropWhile(line -> !line.startsWith("Error: "))
                .limit(1)
                .collect(joining())
                .replaceFirst("^Error: ", "")
                .replace(tree.base() + "/", "")
                .replace(tree.base().toString(), ".")
                .replaceAll("\\.\\[no(Ns|Grp|Ver)]", "")
                .replaceAll("\"([A-Z]\\w*\\.v\\d[\\w.-]*/[\\w.:-]+)\"", "$1")
                .replaceFirst("(?s)(literal sources?|env file|[\\[{`\"]).*?(?=( in File: \\S+)?$)", "...");
        return message.isEmpty()
                ? "it gave no reason. It runs with no environment, so if it is a version manager's script, set DM_KUSTOMIZE to the program itself"
                : message.length() > MAX_MESSAGE ? "..." + message.substring(message.length() - MAX_MESSAGE) : message;
    }
}
