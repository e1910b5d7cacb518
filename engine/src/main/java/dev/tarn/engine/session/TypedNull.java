package dev.tarn.engine.session;

import dev.tarn.api.type.Type;

/** A parameter that is NULL of a given type, where a plain null takes the type that it meets. */
public record TypedNull(Type type) {}
