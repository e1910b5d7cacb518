package dev.tarn.delta;

import dev.tarn.delta.KernelActions.DeletionVector;
import dev.tarn.runtime.memory.HeapSize;
import dev.tarn.storage.ListCharge;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the actions that a checkpoint must hold, by the protocol's rules for reconciling them: of
 * all actions about one thing, only the newest counts. Delta Kernel's own checkpoints lose the
 * tombstones of the previous checkpoint, and the fields that Kernel does not use.
 */
final class CheckpointActions {
  static final String ADD = "add";
  static final String REMOVE = "remove";

  /** The kinds of actions with their fields. A tombstone keeps neither statistics nor tags. */
  static final StructType SCHEMA =
      new StructType()
          .add("txn", KernelActions.TRANSACTION_SCHEMA)
          .add(ADD, KernelActions.ADD_SCHEMA.add("clusteringProvider", StringType.STRING))
          .add(
              REMOVE,
              new StructType(
                  KernelActions.REMOVE_SCHEMA.fields().stream()
                      .filter(field -> !Set.of("stats", "tags").contains(field.getName()))
                      .toList()))
          .add("metaData", KernelActions.METADATA_SCHEMA)
          .add("protocol", KernelActions.PROTOCOL_SCHEMA)
          .add("domainMetadata", KernelActions.DOMAIN_METADATA_SCHEMA);

  /** One action, whose kind is the name of a field of the {@link #SCHEMA}. */
  record Action(String kind, Row fields) {}

  private final KernelEngine engine;
  private final Snapshot snapshot;
  private final ListCharge charge;
  private final long expiredUpTo;
  private final Set<List<String>> seen = new HashSet<>();

  CheckpointActions(KernelEngine engine, Snapshot snapshot, ListCharge charge) {
    this.engine = engine;
    this.snapshot = snapshot;
    this.charge = charge;
    expiredUpTo = System.currentTimeMillis() - KernelInternals.tombstoneRetentionMillis(snapshot);
  }

  /**
   * Reads the log from its end. The previous checkpoint's tombstones come last, because Kernel's
   * checkpoints can hold one for a file that was restored and is live.
   */
  CloseableIterator<Action> read() {
    List<String> allButTombstones =
        SCHEMA.fieldNames().stream().filter(kind -> !kind.equals(REMOVE)).toList();
    List<FileStatus> checkpoint = KernelInternals.checkpointFiles(snapshot);
    return read(KernelInternals.commitFiles(snapshot).reversed(), SCHEMA.fieldNames())
        .combine(read(checkpoint, allButTombstones))
        .combine(read(checkpoint, List.of(REMOVE)));
  }

  private CloseableIterator<Action> read(List<FileStatus> files, List<String> kinds) {
    StructType schema = new StructType(kinds.stream().map(SCHEMA::get).toList());
    return KernelInternals.readActions(engine, files, schema)
        .flatMap(batch -> KernelInternals.closeable(actions(batch).iterator()))
        .filter(action -> isNewest(action) && isCurrent(action));
  }

  /**
   * Tombstones come first, so that a file that one commit adds and removes is gone, as in a scan.
   */
  private static List<Action> actions(ColumnarBatch batch) {
    List<Action> actions = new ArrayList<>();
    for (Row row : batch.getRows().toInMemoryList()) {
      for (int kind = 0; kind < row.getSchema().length(); kind++) {
        if (!row.isNullAt(kind)) {
          actions.add(new Action(row.getSchema().at(kind).getName(), row.getStruct(kind)));
        }
      }
    }
    actions.sort(Comparator.comparing(action -> !action.kind().equals(REMOVE)));
    return actions;
  }

  private boolean isNewest(Action action) {
    Row fields = action.fields();
    List<String> key =
        switch (action.kind()) {
          case ADD, REMOVE -> fileKey(fields);
          case "txn" -> List.of(action.kind(), text(fields, "appId"));
          case "domainMetadata" -> List.of(action.kind(), text(fields, "domain"));
          default -> List.of(action.kind());
        };
    if (!seen.add(key)) {
      return false;
    }
    charge.add(HeapSize.mapEntry(key.stream().mapToLong(String::length).sum()));
    return true;
  }

  /** A file with another deletion vector counts as another file. */
  private static List<String> fileKey(Row file) {
    int vector = file.getSchema().indexOf("deletionVector");
    return List.of(
        "file",
        text(file, "path"),
        file.isNullAt(vector) ? "" : DeletionVector.of(file.getStruct(vector)).uniqueId());
  }

  private static String text(Row fields, String name) {
    return fields.getString(fields.getSchema().indexOf(name));
  }

  /** False for a tombstone that has expired and for a domain that was removed. */
  private boolean isCurrent(Action action) {
    Row fields = action.fields();
    return switch (action.kind()) {
      case REMOVE -> KernelActions.deletionTime(fields) > expiredUpTo;
      case "domainMetadata" -> !fields.getBoolean(fields.getSchema().indexOf("removed"));
      default -> true;
    };
  }
}
