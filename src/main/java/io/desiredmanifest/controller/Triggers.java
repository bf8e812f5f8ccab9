package io.desiredmanifest.controller;

import io.desiredmanifest.api.DesiredManifest;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Asks the framework for a reconciliation, from outside one. */
final class Triggers {
    private final Map<String, Source> sources = new ConcurrentHashMap<>();

    /** The event source of the controller for these namespaces. */
    EventSource<?, DesiredManifest> sourceFor(Set<String> namespaces) {
        Source source = new Source();
        namespaces.forEach(namespace -> sources.put(namespace, source));
        return source;
    }

    void fire(Id id) {
        fire(id, new Event(new ResourceID(id.name(), id.namespace())));
    }

    /**
     * Call while a deletion is reconciled. When that ends, the framework forgets the name and all its events, also those
     * of a resource that was created under it meanwhile. This tells it of such a successor again.
     */
    void afterDeletion(Id id, Supplier<Optional<DesiredManifest>> successor) {
        Thread reconciliation = Thread.currentThread();
        Thread.startVirtualThread(() -> {
            try {
                reconciliation.join();
            } catch (InterruptedException shutdown) {
                return;
            }
            successor
                    .get()
                    .ifPresent(manifest -> fire(
                            id, new ResourceEvent(ResourceAction.ADDED, ResourceID.fromResource(manifest), manifest)));
        });
    }

    private void fire(Id id, Event event) {
        Source source = sources.getOrDefault(id.namespace(), sources.get(Constants.WATCH_ALL_NAMESPACES));
        if (source != null && source.isRunning()) {
            source.fire(event);
        }
    }

    private static final class Source extends AbstractEventSource<Void, DesiredManifest> {
        Source() {
            super(Void.class, "triggers");
        }

        void fire(Event event) {
            getEventHandler().handleEvent(event);
        }

        @Override
        public Set<Void> getSecondaryResources(DesiredManifest manifest) {
            return Set.of();
        }
    }
}
