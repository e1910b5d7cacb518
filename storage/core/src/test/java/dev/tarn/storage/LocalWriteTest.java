package dev.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who can read a local write, and what becomes of one that is killed. */
@DisabledOnOs(OS.WINDOWS)
class LocalWriteTest {
  private static final byte[] BYTES = {1, 2, 3};

  private final Storage storage = new Storage();
  @TempDir Path folder;

  /** Root gives the path to another user. Anybody else keeps it. */
  private FilePermissions restrict(Path path, int mode) throws IOException {
    FilePermissions own = FilePermissions.of(folder);
    FilePermissions access =
        own.owner() == 0
            ? new FilePermissions(1234, 5678, mode)
            : new FilePermissions(own.owner(), own.group(), mode);
    access.applyTo(path, "test");
    return access;
  }

  private List<Path> hidden() throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(path -> path.getFileName().toString().startsWith(".")).toList();
    }
  }

  private Path create(String name) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), new byte[9]);
  }

  private void writeAnother() {
    storage.write(folder + "/another", BYTES, NewFile.Mode.REPLACE);
  }

  @ParameterizedTest
  @ValueSource(ints = {0600, 0640, 0400, 0664})
  void aFileKeepsItsAccess(int mode) throws IOException {
    Path target = create("private");
    FilePermissions before = restrict(target, mode);
    try (NewFile file = storage.create(target.toString(), NewFile.Mode.REPLACE)) {
      file.write(BYTES);
      assertThat(hidden()).isNotEmpty();
      for (Path temporary : hidden()) {
        assertThat(FilePermissions.of(temporary).mode() & 077 & ~mode).isZero();
      }
      assertThat(file.commit()).isEqualTo(storage.find(target.toString()));
    }
    assertThat(FilePermissions.of(target)).isEqualTo(before);
    assertThat(target).hasBinaryContent(BYTES);
    assertThat(hidden()).isEmpty();
  }

  @Test
  void aFolderKeepsTheAccessOfAllItsParts() throws IOException {
    Path target = folder.resolve("t");
    FilePermissions shared = restrict(create("t/k=1/a.parquet"), 0640);
    FilePermissions secret = restrict(create("t/k=2/a.parquet"), 0600);
    FilePermissions open = restrict(target.resolve("k=1"), 0755);
    FilePermissions closed = restrict(target.resolve("k=2"), 0700);
    FilePermissions top = restrict(target, 02755);
    try (NewFolder staged = NewFolder.start(storage, target.toString())) {
      for (int k = 1; k <= 3; k++) {
        storage.write(staged.claim("k=" + k + "/b.parquet"), BYTES, NewFile.Mode.REPLACE);
      }
      assertThat(FilePermissions.of(Path.of(staged.claim(""))).mode() & 077).isZero();
      staged.commit(true);
    }
    assertThat(FilePermissions.of(target)).isEqualTo(top);
    for (int k = 1; k <= 3; k++) {
      assertThat(FilePermissions.of(target.resolve("k=" + k))).isEqualTo(k == 1 ? open : closed);
      assertThat(FilePermissions.of(target.resolve("k=" + k + "/b.parquet")))
          .isEqualTo(k == 1 ? shared : secret);
    }
    assertThat(hidden()).isEmpty();
  }

  @Test
  void theWritesOfThisProcessAreLeftAlone() {
    try (NewFile file = storage.create(folder + "/a", NewFile.Mode.IF_ABSENT);
        NewFolder staged = NewFolder.start(storage, folder + "/t")) {
      storage.write(staged.claim("b"), BYTES, NewFile.Mode.REPLACE);
      new Storage().removeLeftovers(folder.toString());
      file.commit();
      staged.commit(false);
    }
    assertThat(folder.resolve("a")).exists();
    assertThat(folder.resolve("t/b")).exists();
  }

  private void ageAll() throws IOException {
    for (Path path : FolderPermissions.deepestFirst(folder)) {
      Files.setLastModifiedTime(path, FileTime.fromMillis(0));
    }
  }

  @Test
  void aWriteThatTakesNoLockIsRemovedOnceItIsIdle() throws IOException {
    create(".tarn-" + UUID.randomUUID() + ".tmp");
    create(".tarn-" + UUID.randomUUID() + ".new/k=1/a.parquet");
    create(".tarn-" + UUID.randomUUID() + ".t.old/k=1/a.parquet");
    Path own = create(".tarn-notes.tmp");
    writeAnother();
    assertThat(hidden()).hasSize(4);
    ageAll();
    writeAnother();
    assertThat(hidden()).containsExactly(own);
  }

  @Test
  void aCommitThatStoppedBetweenItsRenamesIsKept() throws IOException {
    String id = ".tarn-" + UUID.randomUUID();
    create(id + ".new/a.parquet");
    create(id + ".t.old/a.parquet");
    ageAll();
    writeAnother();
    assertThat(hidden()).hasSize(2);
  }
}
