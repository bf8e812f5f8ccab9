package io.desiredmanifest.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.desiredmanifest.manifest.GroupKind;
import io.desiredmanifest.manifest.Kinds;
import io.desiredmanifest.manifest.Normaliser;
import io.desiredmanifest.manifest.ObjectKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the values of Secrets out of diffs and messages. */
public final class Masking {
    private static final String MASK = "***";
    private static final int LONGEST_MESSAGE = 1_500;

    /** Below this length a value is masked only as a whole word, or "a" would take most of a message with it. */
    private static final int SHORT = 6;

    private static final Pattern QUOTED_BY_SERVER = Pattern.compile(
            "(?s)((?:Invalid|Unsupported|Duplicate) value: )(?:\\[]byte\\{[^}]*}|\"(?:[^\"\\\\]++|\\\\.)*+\")");
    private static final Pattern EMBEDDED_SECRET = Pattern.compile("kind[\"']?\\s*:\\s*[\"']?Secret(List)?\\b");

    private Masking() {}

    /** Masks both sides of a diff in place, so that a changed value still shows as a changed line. */
    static void mask(JsonNode before, JsonNode after) {
        hide(
                before.at("/metadata/annotations"),
                after.at("/metadata/annotations"),
                (name, _) -> name.equals(Normaliser.LAST_APPLIED),
                "(kubectl's copy of the object)");
        GroupKind kind = GroupKind.of(before.isMissingNode() ? after : before);
        if (kind.equals(Kinds.SECRET)) {
            maskSecret(before, after);
        } else if (kind.equals(Kinds.DESIRED_MANIFEST)) {
            hide(
                    before.path("spec"),
                    after.path("spec"),
                    (name, value) -> name.equals("manifest") && embedsSecret(value),
                    MASK);
            Map<ObjectKey, JsonNode> old = embeddedSecrets(before);
            embeddedSecrets(after)
                    .forEach((key, secret) ->
                            maskSecret(requireNonNullElse(old.remove(key), MissingNode.getInstance()), secret));
            old.values().forEach(secret -> maskSecret(secret, MissingNode.getInstance()));
        }
    }

    private static void maskSecret(JsonNode before, JsonNode after) {
        // Tools keep copies of an object, values and all, in its annotations.
        List<String> values = values(List.of(before, after)).stream()
                .filter(value -> value.length() >= SHORT)
                .toList();
        BiPredicate<String, JsonNode> copy =
                (_, value) -> embedsSecret(value) || values.stream().anyMatch(value.asText()::contains);
        hide(before.at("/metadata/annotations"), after.at("/metadata/annotations"), copy, MASK);
        hide(before.path("data"), after.path("data"), (_, _) -> true, MASK);
        hide(before.path("stringData"), after.path("stringData"), (_, _) -> true, MASK);
    }

    private static boolean embedsSecret(JsonNode text) {
        return EMBEDDED_SECRET.matcher(text.asText()).find();
    }

    /** The Secrets among a DesiredManifest's inline objects. One that repeats another's identity gets a key of its own. */
    private static Map<ObjectKey, JsonNode> embeddedSecrets(JsonNode manifest) {
        Map<ObjectKey, JsonNode> secrets = new HashMap<>();
        Deque<JsonNode> objects =
                new ArrayDeque<>(manifest.at("/spec/resources").valueStream().toList());
        while (!objects.isEmpty()) {
            JsonNode object = objects.remove();
            object.path("items").forEach(objects::add);
            object.at("/spec/resources").forEach(objects::add);
            if (object.path("kind").asText("Secret").equals("Secret")
                    && secrets.putIfAbsent(ObjectKey.of(object), object) != null) {
                secrets.put(Kinds.SECRET.key("", "/" + secrets.size()), object);
            }
        }
        return secrets;
    }

    private static void hide(JsonNode before, JsonNode after, BiPredicate<String, JsonNode> secret, String mask) {
        Set<String> names = new HashSet<>();
        Stream.of(before, after)
                .flatMap(JsonNode::propertyStream)
                .filter(entry -> secret.test(entry.getKey(), entry.getValue()))
                .forEach(entry -> names.add(entry.getKey()));
        for (String name : names) {
            boolean changes =
                    before.has(name) && after.has(name) && !before.get(name).equals(after.get(name));
            if (before instanceof ObjectNode map && map.has(name)) {
                map.put(name, changes ? mask + " (before)" : mask);
            }
            if (after instanceof ObjectNode map && map.has(name)) {
                map.put(name, changes ? mask + " (after)" : mask);
            }
        }
    }

    /**
     * Makes a server's messages about an object fit for status: masked, and then cut to length.
     *
     * @param states the states of the object that the server saw, desired and live
     */
    public static UnaryOperator<String> scrubber(List<? extends JsonNode> states) {
        List<JsonNode> secrets = new ArrayList<>();
        for (JsonNode state : states) {
            if (GroupKind.of(state).equals(Kinds.SECRET)) {
                secrets.add(state);
            } else if (GroupKind.of(state).equals(Kinds.DESIRED_MANIFEST)) {
                secrets.addAll(embeddedSecrets(state).values());
            }
        }
        Set<String> values = values(secrets);
        return secrets.isEmpty()
                ? Masking::shorten
                : message -> shorten(
                        QUOTED_BY_SERVER.matcher(without(values, message)).replaceAll("$1" + MASK));
    }

    public static String shorten(String text) {
        return text.length() <= LONGEST_MESSAGE ? text : cut(text, LONGEST_MESSAGE - 300) + " … " + tail(text, 290);
    }

    /** Marks first and replaces afterwards, so that values that overlap leave no piece of each other. */
    private static String without(Set<String> values, String message) {
        BitSet hidden = new BitSet();
        for (String value : values) {
            for (int at = message.indexOf(value); at >= 0; at = message.indexOf(value, at + 1)) {
                int end = at + value.length();
                if (value.length() >= SHORT || (!inWord(message, at - 1) && !inWord(message, end))) {
                    hidden.set(at, end);
                }
            }
        }
        StringBuilder text = new StringBuilder();
        int from = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
            text.append(message, from, at).append(MASK);
            from = hidden.nextClearBit(at);
        }
        return text.append(message, from, message.length()).toString();
    }

    private static boolean inWord(String text, int index) {
        return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
    }

    /** Each value in each spelling that a server or a webhook is likely to quote. */
    private static Set<String> values(List<JsonNode> secrets) {
        Set<String> values = new HashSet<>();
        for (JsonNode secret : secrets) {
            secret.path("stringData").forEach(value -> spellings(value.asText(""), values));
            for (JsonNode value : secret.path("data")) {
                values.add(value.asText("").replace("=", ""));
                try {
                    byte[] bytes = Base64.getMimeDecoder().decode(value.asText(""));
                    spellings(new String(bytes, UTF_8), values);
                    if (bytes.length < 4_096) { // Go's %v
                        values.add(IntStream.range(0, bytes.length)
                                .mapToObj(i -> Integer.toString(bytes[i] & 0xff))
                                .collect(Collectors.joining(" ", "[", "]")));
                    }
                } catch (IllegalArgumentException notBase64) {
                    spellings(value.asText(""), values);
                }
            }
        }
        values.removeIf(String::isBlank);
        return values;
    }

    private static void spellings(String value, Set<String> values) {
        String json = TextNode.valueOf(value).toString();
        String escaped = json.substring(1, json.length() - 1);
        values.addAll(List.of(
                value,
                value.strip(),
                escaped,
                escaped.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")));
        value.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORT)
                .limit(1_000)
                .forEach(values::add);
    }

    /** Never between the halves of a character. */
    public static String cut(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(
                        0, length > 0 && Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    private static String tail(String text, int length) {
        return text.substring(cut(text, text.length() - length).length());
    }
}
