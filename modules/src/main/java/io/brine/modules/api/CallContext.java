package io.brine.modules.api;

/** A parameter of such a type is supplied by the caller, and is not one of the user's arguments. */
public interface CallContext {}
