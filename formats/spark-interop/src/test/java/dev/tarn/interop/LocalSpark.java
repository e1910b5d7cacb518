package dev.tarn.interop;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.apache.spark.sql.connect.service.SparkConnectService$;

/** Spark with Iceberg and Delta, on the loopback address. */
public final class LocalSpark {
  private LocalSpark() {}

  static SparkSession.Builder builder(Path warehouse) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", warehouse.toString())
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.ice.type", "hadoop")
        .config("spark.sql.catalog.ice.warehouse", warehouse.toString());
  }

  /**
   * Serves Spark Connect on a free port, which it prints, until its input ends. The argument is a
   * folder for its files.
   */
  public static void main(String[] arguments) throws IOException {
    SparkSession spark =
        builder(Path.of(arguments[0]))
            .config("spark.local.dir", arguments[0])
            .config("spark.connect.grpc.binding.address", "127.0.0.1")
            .config("spark.connect.grpc.binding.port", 0)
            .getOrCreate();
    SparkConnectService.start(spark.sparkContext());
    System.out.println("Port " + SparkConnectService$.MODULE$.localPort());
    System.in.transferTo(OutputStream.nullOutputStream());
    SparkConnectService.stop(scala.Option.empty(), scala.Option.empty());
    spark.stop();
  }
}
