package io.desiredmanifest.cli;

/**
 * The JDK's list of public certificate authorities. fabric8 reads it also for a kubeconfig that has an authority of
 * its own, which takes a tenth of a command's time. Its only switch is a system property.
 */
final class PublicAuthorities {
    private static final String PROPERTY = "javax.net.ssl.trustStore";
    private static final String NONE = "/dev/null";

    private PublicAuthorities() {}

    static void skip() {
        System.getProperties().putIfAbsent(PROPERTY, NONE);
    }

    /** For Git servers, once the connection to the API server stands. */
    static void trustAgain() {
        System.getProperties().remove(PROPERTY, NONE);
    }
}
