package io.desiredmanifest.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.desiredmanifest.manifest.Normaliser;
import io.desiredmanifest.testing.Samples;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** Each value holds a Q, and nothing else does, so that any piece that is left shows. */
class MaskingTest {
    @Provide
    Arbitrary<String> values() {
        return Arbitraries.strings()
                .withChars("Qab1 \n\t\"\\<&$*é")
                .ofMaxLength(30)
                .map(text -> "Q" + text + "Q");
    }

    @Property(seed = "1", tries = 500)
    void noDiffShowsAValue(@ForAll("values") String old, @ForAll("values") String now) {
        ObjectNode before = withCopies(old);
        ObjectNode after = withCopies(now);

        assertThat(List.of(
                        Plans.create(after),
                        Plans.update(before, after),
                        Plans.change(new Write.Delete(), before, null, null),
                        Plans.update(inside(old), inside(now))))
                .map(Diff::of)
                .allSatisfy(diff -> assertThat(diff).doesNotContain("Q", base64(old), base64(now)));
        assertThat(Diff.of(Plans.update(before, after)).contains("+  key: \"*** (after)\""))
                .isEqualTo(!old.equals(now));
    }

    @Property(seed = "2", tries = 500)
    void noMessageShowsAValue(@ForAll("values") String wanted, @ForAll("values") String live) {
        String message = "denied: %s, %s, %s and %s. See the manual"
                .formatted(wanted, TextNode.valueOf(live), base64(live), base64(wanted));

        assertThat(Masking.scrubber(List.of(stored(wanted), stored(live))).apply(message))
                .doesNotContain("Q", base64(live), base64(wanted))
                .startsWith("denied: ")
                .endsWith("See the manual");
    }

    @Test
    void aValueThatTheLengthLimitWouldCutIsMaskedFirst() {
        String value = "Q".repeat(600);

        assertThat(Masking.scrubber(List.of(stored(value))).apply("x".repeat(1_000) + value + "x".repeat(1_000)))
                .doesNotContain("Q")
                .hasSizeLessThan(1_500);
    }

    @Test
    void aShortValueDoesNotEatOtherWords() {
        assertThat(Masking.scrubber(List.of(stored("a"))).apply("bad data: a")).isEqualTo("bad data: ***");
    }

    @Test
    void otherKindsAreNotMasked() {
        ObjectNode object = Samples.configMap("a", "key", "visible");

        assertThat(Masking.scrubber(List.of(object)).apply("Invalid value: \"visible\""))
                .contains("visible");
        assertThat(Diff.of(Plans.create(object))).contains("+  key: visible");
    }

    private static ObjectNode stored(String value) {
        return Normaliser.normalise(Samples.secret("s", "key", value));
    }

    /** With the copies of itself that kubectl and other tools keep in annotations. */
    private static ObjectNode withCopies(String value) {
        String copy = Samples.secret("s", "key", value).toString();
        return Samples.annotated(Samples.annotated(stored(value), Normaliser.LAST_APPLIED, copy), "original", copy);
    }

    private static ObjectNode inside(String value) {
        ObjectNode manifest = Samples.desiredManifest("inner");
        ObjectNode secret = Samples.secret("s", "key", value);
        manifest.putObject("spec")
                .put("manifest", secret.toString())
                .putArray("resources")
                .add(secret);
        return manifest;
    }

    private static String base64(String value) {
        return Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8));
    }
}
