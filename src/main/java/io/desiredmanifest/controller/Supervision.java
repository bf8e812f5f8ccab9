package io.desiredmanifest.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.desiredmanifest.apply.Applier;
import io.desiredmanifest.plan.Change;
import io.desiredmanifest.preview.Memo;
import org.jspecify.annotations.Nullable;

/** Stops an apply that is no longer wanted or allowed, and takes note of its writes. */
record Supervision(Reconciliation.Context context, Memo memo) implements Applier.Supervisor {
    @Override
    public boolean stillWanted() {
        // The cache may be behind a resource that was read past it, never ahead without a change.
        return !context.tracked().inbox.mentions(context.references())
                && context.services()
                        .manifests()
                        .outline(context.tracked().id)
                        .filter(cached -> cached.getMetadata().getUid().equals(context.tracked().uid)
                                && cached.getMetadata().getGeneration()
                                        <= context.manifest().getMetadata().getGeneration())
                        .isPresent();
    }

    @Override
    public void beforeWrite() {
        context.services().leadership().check();
    }

    @Override
    public void written(Change change, @Nullable ObjectNode result) {
        memo.applied(change, result);
        context.services().meters().changes(change.action()).increment();
    }

    @Override
    public void failed(Change change) {
        memo.forget(change.key());
    }
}
