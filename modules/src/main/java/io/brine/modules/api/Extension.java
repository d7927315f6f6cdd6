package io.brine.modules.api;

/** A third party's class with {@link Exposed} methods, found through {@code ServiceLoader}. */
public interface Extension {}
