package dev.tarn.runtime;

import dev.tarn.api.TarnException;
import dev.tarn.api.error.InvalidRequestException;
import dev.tarn.api.type.DecimalType;

/**
 * Creates types from numbers that a statement or a table's schema declares, and that may therefore
 * be invalid.
 */
public final class DeclaredTypes {
  private DeclaredTypes() {}

  /**
   * Returns a DECIMAL type.
   *
   * @throws TarnException if the precision or the scale is impossible
   */
  public static DecimalType decimal(int precision, int scale) {
    try {
      return new DecimalType(precision, scale);
    } catch (InvalidRequestException invalid) {
      throw TarnException.from(invalid);
    }
  }
}
