package io.desiredmanifest.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.desiredmanifest.testing.Io;
import io.desiredmanifest.testing.Tls;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import java.nio.file.Path;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpClientsTest {
    @Test
    void aClustersOwnAuthoritiesAreTheOnlyOnesThatAreTrusted(@TempDir Path folder) {
        String bundle = new Tls(Io.folder(folder.resolve("old"))).certificate() + "# The next one:\n"
                + new Tls(Io.folder(folder.resolve("new"))).certificate() + "# The end.\n";
        Config config = Config.empty();
        config.setCaCertFile(Io.write(folder.resolve("ca.crt"), bundle).toString());

        var builder = (StandardHttpClientBuilder<?, ?, ?>) new HttpClients().newBuilder(config);

        assertThat(((X509TrustManager) builder.getTrustManagers()[0]).getAcceptedIssuers())
                .extracting(authority -> authority.getSubjectX500Principal().getName())
                .containsExactly("CN=test", "CN=test");
    }
}
