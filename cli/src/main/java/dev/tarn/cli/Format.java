package dev.tarn.cli;

/** How results are printed. */
enum Format {
  TABLE,
  CSV
}
