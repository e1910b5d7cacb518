package dev.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.TarnException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private final Storage storage = new Storage();
  @TempDir Path folder;

  private String write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), bytes).toString();
  }

  private List<String> glob(String pattern) {
    return storage.glob(folder + "/" + pattern, _ -> true).stream()
        .map(entry -> entry.location().substring(folder.toString().length() + 1))
        .toList();
  }

  @Test
  void globsMatchNameByName() throws IOException {
    for (String name : List.of("a.x", "b.y", "d/a.x", "d/e/c.x", "f/a.x")) {
      write(name, new byte[0]);
    }
    assertThat(glob("*.x")).containsExactly("a.x");
    assertThat(glob("?/a.x")).containsExactly("d/a.x", "f/a.x");
    assertThat(glob("**/*.x")).containsExactly("a.x", "d/a.x", "d/e/c.x", "f/a.x");
    assertThat(glob("d/**")).containsExactly("d/a.x", "d/e/c.x");
    assertThat(glob("[!a].{x,y}")).containsExactly("b.y");
    assertThat(glob("missing/*")).isEmpty();
    assertThatThrownBy(() -> glob("[a"))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("[a");
  }

  @Test
  void aLinkToAFolderAboveEndsTheWalk() throws IOException {
    write("d/a", new byte[0]);
    Files.createSymbolicLink(folder.resolve("d/up"), folder);
    assertThatThrownBy(() -> storage.walk(folder.toString(), _ -> true))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("up");
  }

  @Test
  void aStreamSeeks() throws IOException {
    byte[] bytes = new byte[200_000];
    new Random(1).nextBytes(bytes);
    try (FileStream stream = storage.stream(storage.file("file://" + write("a b%20", bytes)))) {
      assertThat(stream.readAllBytes()).isEqualTo(bytes);
      stream.seek(5);
      assertThat(stream.read()).isEqualTo(bytes[5] & 0xFF);
      assertThat(stream.position()).isEqualTo(6);
    }
  }

  @Test
  void errorsNameTheLocation() throws IOException {
    String location = write("a", new byte[4]);
    assertThat(storage.find(location + "/below")).isNull();
    assertThatThrownBy(() -> storage.file(location + "x"))
        .hasMessageContainingAll(location + "x", "does not exist");
    assertThatThrownBy(() -> storage.find("nowhere://bucket/key"))
        .hasMessageContaining("nowhere://");
    try (OpenFile file = storage.open(Entry.immutableFile(location, 8));
        Arena arena = Arena.ofConfined()) {
      assertThatThrownBy(() -> file.read(0, arena.allocate(8)))
          .hasMessageContainingAll(location, "truncated");
    }
  }
}
