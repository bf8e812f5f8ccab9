package io.desiredmanifest.cli;

import io.fabric8.kubernetes.client.Config;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The proxy as kubectl chooses it. fabric8 refuses a wildcard in {@code NO_PROXY}, and a proxy without a port. */
final class Proxies {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\.[0-9.]+|\\[::1]");

    private Proxies() {}

    /** {@code given} is the kubeconfig's {@code proxy-url}, which no variable overrides. */
    static void set(Config config, @Nullable String given, Map<String, String> environment) {
        String proxy = given;
        if (proxy == null) {
            URI server = URI.create(config.getMasterUrl());
            List<String> exceptions = List.of(variable(environment, "NO_PROXY")
                    .toLowerCase(Locale.ROOT)
                    .strip()
                    .split("\\s*,\\s*"));
            String host = String.valueOf(server.getHost()).toLowerCase(Locale.ROOT);
            if (LOOPBACK.matcher(host).matches()
                    || exceptions.stream().anyMatch(entry -> covers(entry, host, port(server)))) {
                return;
            }
            proxy = variable(environment, server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY");
            // fabric8 does know address ranges.
            config.setNoProxy(exceptions.stream()
                    .filter(entry -> entry.matches("[0-9a-f.:]+/\\d+"))
                    .toArray(String[]::new));
        }
        if (!proxy.isEmpty()) {
            URI url = parse(proxy);
            String whole = url.getScheme() + "://" + url.getRawAuthority() + (url.getPort() < 0 ? ":" + port(url) : "");
            config.setHttpProxy(whole);
            config.setHttpsProxy(whole);
        }
    }

    private static URI parse(String proxy) {
        try {
            return new URI(proxy.contains("://") ? proxy : "http://" + proxy);
        } catch (URISyntaxException e) { // Its message would quote the password.
            throw new CommandException(
                    "the proxy of the kubeconfig or the environment is no URL; percent-encode its password");
        }
    }

    private static boolean covers(String entry, String host, int port) {
        String name = entry.replaceAll("^\\*(?=\\.)|:" + port + "$", "");
        return name.equals("*")
                || name.equals(host)
                || (!name.isEmpty() && host.endsWith(name.startsWith(".") ? name : "." + name));
    }

    private static int port(URI url) {
        return url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
    }

    private static String variable(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
    }
}
