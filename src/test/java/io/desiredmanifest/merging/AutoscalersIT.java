package io.desiredmanifest.merging;

import static io.desiredmanifest.testing.Samples.deployment;
import static io.desiredmanifest.testing.Samples.object;
import static io.desiredmanifest.testing.Samples.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.desiredmanifest.testing.Tenant;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoscalersIT {
    private static final ObjectNode AUTOSCALER = with(
            object("autoscaling/v2", "HorizontalPodAutoscaler", "web"),
            "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}");

    private final Tenant tenant = Loop.tenant();
    private final Loop loop = new Loop(tenant);

    @Test
    void underAnAutoscalerOfTheSetReplicasAreSetAtCreationOnly() {
        loop.converge(deployment("web", 2), AUTOSCALER);
        assertThat(replicas()).isEqualTo(2);

        loop.converge(deployment("web", 3), AUTOSCALER);
        assertThat(replicas()).isEqualTo(2);

        tenant.edit(deployment("web", 0), "spec: {replicas: 7}");
        loop.assertSettled();

        loop.converge(deployment("web", 3));
        assertThat(replicas()).as("once the autoscaler has left the set").isEqualTo(3);
    }

    @Test
    void someoneElsesAutoscalerCountsTooAndDroppingTheFieldDoesNotResetIt() {
        loop.converge(deployment("web", 4));
        tenant.create(AUTOSCALER);

        loop.converge(unscaled());
        assertThat(replicas()).isEqualTo(4);

        tenant.edit(unscaled(), "spec: {replicas: 7}");
        loop.converge(deployment("web", 4));
        assertThat(replicas()).isEqualTo(7);
    }

    @Test
    void anAutoscalerOfAnotherWorkloadDoesNot() {
        loop.converge(deployment("web", 4));
        tenant.create(with(AUTOSCALER, "spec: {scaleTargetRef: {kind: StatefulSet}}"));

        loop.converge(unscaled());

        assertThat(replicas()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplacementStartsAtTheCountThatTheAutoscalerHadSet(boolean autoscalerInTheSet) {
        ObjectNode reselected =
                with(unscaled(), "spec: {selector: {matchLabels: {v: '2'}}, template: {metadata: {labels: {v: '2'}}}}");
        Function<ObjectNode, ObjectNode[]> set =
                web -> autoscalerInTheSet ? new ObjectNode[] {web, AUTOSCALER} : new ObjectNode[] {web};
        tenant.create(AUTOSCALER);
        loop.converge(set.apply(unscaled()));
        tenant.edit(unscaled(), "spec: {replicas: 7}");

        assertThat(loop.converge(set.apply(reselected)).summary().replace()).isEqualTo(1);
        assertThat(replicas()).isEqualTo(7);
    }

    @Test
    void aStatefulSetWhoseReplacementWasInterruptedComesBackAtItsAutoscalersCount() {
        ObjectNode db = with(deployment("web", 1), "{kind: StatefulSet, spec: {serviceName: web}}");
        ObjectNode autoscaler = with(AUTOSCALER, "spec: {scaleTargetRef: {kind: StatefulSet}}");
        loop.converge(db, autoscaler);
        tenant.setStatus(autoscaler, "{currentReplicas: 7, desiredReplicas: 7}");
        tenant.delete(db);

        loop.converge(with(db, "spec: {serviceName: other}"), autoscaler);

        assertThat(tenant.live(db).at("/spec/replicas").asInt()).isEqualTo(7);
    }

    private static ObjectNode unscaled() {
        ObjectNode web = deployment("web", 0);
        web.withObject("/spec").remove("replicas");
        return web;
    }

    private int replicas() {
        return tenant.live(unscaled()).at("/spec/replicas").asInt();
    }
}
