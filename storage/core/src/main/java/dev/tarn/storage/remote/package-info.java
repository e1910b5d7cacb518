/**
 * What all object stores share: folders made of prefixes, retries, uploads in parts, and
 * read-ahead.
 */
@NullMarked
package dev.tarn.storage.remote;

import org.jspecify.annotations.NullMarked;
