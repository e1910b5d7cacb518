package dev.tarn.remote.spark;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.remote.split.RemoteErrors;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import org.apache.spark.connect.proto.AnalyzePlanRequest;
import org.apache.spark.connect.proto.ConfigRequest;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.KeyValue;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.ReleaseSessionRequest;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.UserContext;
import org.jspecify.annotations.Nullable;
import org.sparkproject.com.google.protobuf.Any;
import org.sparkproject.com.google.protobuf.InvalidProtocolBufferException;
import org.sparkproject.com.google.rpc.ErrorInfo;
import org.sparkproject.io.grpc.Grpc;
import org.sparkproject.io.grpc.InsecureChannelCredentials;
import org.sparkproject.io.grpc.ManagedChannel;
import org.sparkproject.io.grpc.Metadata;
import org.sparkproject.io.grpc.StatusRuntimeException;
import org.sparkproject.io.grpc.TlsChannelCredentials;
import org.sparkproject.io.grpc.protobuf.StatusProto;
import org.sparkproject.io.grpc.stub.MetadataUtils;

/**
 * A session on a Spark Connect server, for one query. Any thread may close it, which cancels that.
 */
final class SparkSession implements AutoCloseable {
  private static final int MAX_MESSAGE_BYTES = 128 << 20;
  private static final long ANSWER_SECONDS = 300;
  private static final long RELEASE_SECONDS = 10;

  /**
   * gRPC servers drop a client that pings more often than every five minutes, unless told
   * otherwise.
   */
  private static final long PING_MINUTES = 6;

  private final SparkAddress address;
  private final String id = UUID.randomUUID().toString();
  private final UserContext user;
  private final ManagedChannel channel;
  private final SparkConnectServiceGrpc.SparkConnectServiceBlockingStub server;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean reached;

  SparkSession(SparkAddress address) {
    this.address = address;
    user = UserContext.newBuilder().setUserId(address.user()).build();
    Metadata headers = new Metadata();
    address
        .headers()
        .forEach(
            (name, value) ->
                headers.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value));
    channel =
        Grpc.newChannelBuilderForAddress(
                address.host(),
                address.port(),
                address.secure()
                    ? TlsChannelCredentials.create()
                    : InsecureChannelCredentials.create())
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .maxInboundMetadataSize(1 << 20)
            .keepAliveTime(PING_MINUTES, TimeUnit.MINUTES)
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
            .build();
    server = SparkConnectServiceGrpc.newBlockingStub(channel);
  }

  private void configure() {
    ConfigRequest.Set.Builder settings = ConfigRequest.Set.newBuilder();
    SparkDialect.SETTINGS.forEach(
        (name, value) -> settings.addPairs(KeyValue.newBuilder().setKey(name).setValue(value)));
    var _ =
        server
            .withDeadlineAfter(ANSWER_SECONDS, TimeUnit.SECONDS)
            .config(
                ConfigRequest.newBuilder()
                    .setSessionId(id)
                    .setUserContext(user)
                    .setOperation(ConfigRequest.Operation.newBuilder().setSet(settings))
                    .build());
    reached = true;
  }

  /** Spark's physical plan. */
  String explain(Plan plan) {
    try {
      configure();
      var explain =
          AnalyzePlanRequest.Explain.newBuilder()
              .setPlan(plan)
              .setExplainMode(AnalyzePlanRequest.Explain.ExplainMode.EXPLAIN_MODE_SIMPLE);
      return server
          .withDeadlineAfter(ANSWER_SECONDS, TimeUnit.SECONDS)
          .analyzePlan(
              AnalyzePlanRequest.newBuilder()
                  .setSessionId(id)
                  .setUserContext(user)
                  .setExplain(explain)
                  .build())
          .getExplain()
          .getExplainString();
    } catch (StatusRuntimeException e) {
      throw error(e);
    }
  }

  /**
   * Runs a plan, and passes its rows to the receiver as Arrow IPC streams, until the receiver
   * returns false.
   */
  void execute(Plan plan, Predicate<byte[]> receiver) {
    try {
      configure();
      Iterator<ExecutePlanResponse> responses =
          server.executePlan(
              ExecutePlanRequest.newBuilder()
                  .setSessionId(id)
                  .setUserContext(user)
                  .setClientType("Tarn")
                  .setPlan(plan)
                  .build());
      while (responses.hasNext()) {
        ExecutePlanResponse response = responses.next();
        if (response.hasArrowBatch()
            && !receiver.test(response.getArrowBatch().getData().toByteArray())) {
          return;
        }
      }
    } catch (StatusRuntimeException e) {
      throw error(e);
    }
  }

  private TarnException error(StatusRuntimeException cause) {
    String detail =
        cause.getStatus().getDescription()
            + (cause.getCause() == null ? "" : ": " + cause.getCause().getMessage());
    Matcher overflow = SparkDialect.OUT_OF_RANGE.matcher(detail);
    if (overflow.find()) {
      return new TarnException(
          SqlState.NUMERIC_OUT_OF_RANGE, "Spark reports: " + overflow.group(1), cause);
    }
    return switch (cause.getStatus().getCode()) {
      case UNAVAILABLE, DEADLINE_EXCEEDED, UNIMPLEMENTED ->
          reached
              ? new TarnException(
                  SqlState.CONNECTION_LOST,
                  "The connection to Spark at %s was lost: %s".formatted(address, detail),
                  cause)
              : new TarnException(
                  SqlState.UNREACHABLE,
                  "Cannot reach Spark at %s: %s".formatted(address, detail),
                  cause);
      case UNAUTHENTICATED, PERMISSION_DENIED ->
          new TarnException(
              SqlState.ACCESS_DENIED,
              "Spark at %s refuses access: %s".formatted(address, detail),
              cause);
      default ->
          new TarnException(
              RemoteErrors.state(sqlState(cause)),
              "Spark reports: " + detail.lines().findFirst().orElse(""),
              cause);
    };
  }

  private static @Nullable String sqlState(StatusRuntimeException cause) {
    var status = StatusProto.fromThrowable(cause);
    try {
      for (Any detail : status == null ? List.<Any>of() : status.getDetailsList()) {
        if (detail.is(ErrorInfo.class)) {
          return detail.unpack(ErrorInfo.class).getMetadataMap().get("sqlState");
        }
      }
      return null;
    } catch (InvalidProtocolBufferException _) {
      return null;
    }
  }

  /**
   * Stops the session's jobs first, since a server without MLlib fails midway through a release.
   */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    // A cancelled query's thread is interrupted, which would end the request before it is sent.
    boolean interrupted = Thread.interrupted();
    try {
      if (reached) {
        var _ =
            server
                .withDeadlineAfter(RELEASE_SECONDS, TimeUnit.SECONDS)
                .interrupt(
                    InterruptRequest.newBuilder()
                        .setSessionId(id)
                        .setUserContext(user)
                        .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_ALL)
                        .build());
        var _ =
            server
                .withDeadlineAfter(RELEASE_SECONDS, TimeUnit.SECONDS)
                .releaseSession(
                    ReleaseSessionRequest.newBuilder()
                        .setSessionId(id)
                        .setUserContext(user)
                        .build());
      }
    } catch (StatusRuntimeException _) {
      // The server expires an idle session by itself.
    } finally {
      channel.shutdownNow();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
