package dev.tarn.exec.aggregate.state;

import java.util.Arrays;

/** A working copy of the centroids (weighted means) of one {@link Digest}. */
final class Centroids {
  /**
   * The widest span of a merged centroid, on the t-digest's arcsine scale of ranks. That scale
   * keeps the centroids near both ends small.
   */
  private static final double SPAN = Math.PI / 200;

  private final double[] means;
  private final double[] weights;
  private final double[] movedMeans;
  private final double[] movedWeights;
  private int size;
  private double total;

  Centroids(int capacity) {
    means = new double[capacity];
    weights = new double[capacity];
    movedMeans = new double[capacity];
    movedWeights = new double[capacity];
  }

  int size() {
    return size;
  }

  double mean(int index) {
    return means[index];
  }

  double weight(int index) {
    return weights[index];
  }

  void clear() {
    size = 0;
    total = 0;
  }

  void add(double mean, double weight) {
    means[size] = mean;
    weights[size++] = weight;
    total += weight;
  }

  /**
   * Sorts by mean. Most centroids have a weight of 1, and are sorted separately so that their
   * weights need not move.
   */
  void sort() {
    int singles = 0;
    int heavy = 0;
    for (int i = 0; i < size; i++) {
      if (weights[i] == 1) {
        means[singles++] = means[i];
      } else {
        insertMoved(heavy++, means[i], weights[i]);
      }
    }
    Arrays.sort(means, 0, singles);
    for (int at = size - 1; at >= 0; at--) {
      boolean single = heavy == 0 || (singles > 0 && means[singles - 1] > movedMeans[heavy - 1]);
      means[at] = single ? means[--singles] : movedMeans[--heavy];
      weights[at] = single ? 1 : movedWeights[heavy];
    }
  }

  /** Merges sorted neighbours. The first and the last stay as they are. */
  void merge() {
    int last = 0;
    double before = 0;
    double limit = 0;
    for (int i = 1; i < size; i++) {
      double joined = weights[last] + weights[i];
      if (before + joined <= limit && i < size - 1) {
        means[last] = Interpolation.between(means[last], means[i], weights[i] / joined);
        weights[last] = joined;
      } else {
        before += weights[last++];
        limit =
            total
                * (Math.sin(Math.min(Math.PI / 2, Math.asin((2 * before / total) - 1) + SPAN)) + 1)
                / 2;
        means[last] = means[i];
        weights[last] = weights[i];
      }
    }
    size = last + 1;
  }

  /**
   * Interpolates between the middles of the sorted centroids. The result is exact while every
   * weight is 1.
   */
  double quantile(double fraction) {
    double rank = fraction * (total - 1);
    double middle = (weights[0] - 1) / 2;
    for (int i = 1; i < size; i++) {
      double step = (weights[i - 1] + weights[i]) / 2;
      if (rank < middle + step) {
        return Interpolation.between(means[i - 1], means[i], Math.max(0, rank - middle) / step);
      }
      middle += step;
    }
    return means[size - 1];
  }

  private void insertMoved(int count, double mean, double weight) {
    int at = count;
    for (; at > 0 && movedMeans[at - 1] > mean; at--) {
      movedMeans[at] = movedMeans[at - 1];
      movedWeights[at] = movedWeights[at - 1];
    }
    movedMeans[at] = mean;
    movedWeights[at] = weight;
  }
}
