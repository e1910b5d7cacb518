package dev.tarn.exec.function;

import dev.tarn.exec.kernel.Errors;
import java.util.function.DoubleUnaryOperator;

/** Trigonometry in degrees, which as in PostgreSQL is exact where the result is 0, 1/2 or 1. */
final class DegreeFunctions {
  private DegreeFunctions() {}

  static void define(FunctionSection section) {
    define(section, "sind", "sine", DegreeFunctions::sine);
    define(section, "cosd", "cosine", DegreeFunctions::cosine);
    define(section, "tand", "tangent", degrees -> sine(degrees) / cosine(degrees) + 0.0);
  }

  private static void define(
      FunctionSection section, String name, String meaning, DoubleUnaryOperator function) {
    section
        .define(name + "(DOUBLE degrees) -> DOUBLE", "The " + meaning + " of an angle in degrees.")
        .rows(
            row -> {
              if (Double.isInfinite(row.getDouble(0))) {
                throw Errors.invalid("An infinite angle has no " + meaning);
              }
              row.setDouble(function.applyAsDouble(row.getDouble(0)));
            });
  }

  private static double sine(double degrees) {
    double angle = Math.IEEEremainder(degrees, 360);
    double size = Math.abs(angle);
    return Math.copySign(sineOfAcute(size > 90 ? 180 - size : size), angle) + 0.0;
  }

  private static double cosine(double degrees) {
    double size = Math.abs(Math.IEEEremainder(degrees, 360));
    return size > 90 ? -sineOfAcute(size - 90) : sineOfAcute(90 - size);
  }

  private static double sineOfAcute(double degrees) {
    return degrees == 30 ? 0.5 : Math.sin(Math.toRadians(degrees));
  }
}
