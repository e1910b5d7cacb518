/**
 * What all file formats share, whatever the bytes in their files look like.
 *
 * <p>To read, a format finds its files with {@link dev.tarn.files.FileFinder}, describes each one,
 * and lets {@link dev.tarn.files.TableLayout} match their columns and add the Hive partition keys.
 *
 * <p>To write, a format implements {@link dev.tarn.files.FileEncoder} and calls {@link
 * dev.tarn.files.FileWrites#start}, which takes care of partitions, staging and OVERWRITE.
 */
@NullMarked
package dev.tarn.files;

import org.jspecify.annotations.NullMarked;
