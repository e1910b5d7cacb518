package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.type.Field;

/**
 * A column as a driver describes it.
 *
 * @param plainText whether it is text of varying length, on which {@code =} works
 */
record StandardColumn(Field field, boolean plainText) {}
