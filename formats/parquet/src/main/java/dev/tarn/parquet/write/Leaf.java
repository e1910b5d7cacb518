package dev.tarn.parquet.write;

import java.util.List;

/**
 * A leaf of a file's schema, and the path to its values in a batch.
 *
 * @param steps the path, which starts at a column of the batch and goes down one child at a time
 */
record Leaf(List<String> path, StoredField field, PlainFormat format, List<Step> steps) {
  /**
   * One column on the way.
   *
   * @param index its place in the batch, or among its parent's children
   * @param definition the definition level of a NULL here
   * @param repetition the repetition level of a list's later elements, or else that of the parent
   */
  record Step(int index, String name, boolean required, int definition, int repetition) {
    /** The definition level of a value, or of an empty list. */
    int present() {
      return required ? definition : definition + 1;
    }
  }

  int maxDefinition() {
    return steps.getLast().present();
  }

  int maxRepetition() {
    return steps.getLast().repetition();
  }
}
