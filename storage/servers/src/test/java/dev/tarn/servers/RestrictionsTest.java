package dev.tarn.servers;

import static dev.tarn.servers.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import dev.tarn.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestrictionsTest {
  @TempDir Path root;

  private static String copyTo(Object location) {
    return "COPY (SELECT 1 AS i) TO '" + location + "'";
  }

  @Test
  void noPathOrLinkLeavesTheAllowedFolders() throws IOException {
    try (TestEngine tarn = new TestEngine()) {
      for (String file : List.of("open/t.parquet", "open2/t.parquet", "private/t.parquet")) {
        tarn.rows(copyTo(root.resolve(file)));
      }
      Files.createSymbolicLink(
          root.resolve("open/file.parquet"), root.resolve("private/t.parquet"));
      Files.createSymbolicLink(root.resolve("open/folder"), root.resolve("private"));
      Files.createSymbolicLink(
          root.resolve("open/dangling.parquet"), root.resolve("private/new.parquet"));
      tarn.rows(
          "CREATE VIEW earlier AS FROM '"
              + root
              + "/private/t.parquet'; FROM earlier; SET allowed_locations = '"
              + root
              + "/open'");

      assertThat(tarn.rows("FROM 'file://" + root + "/open/./t.parquet'")).containsExactly("1");
      tarn.rows(copyTo(root.resolve("open/new/t.parquet")));
      fails(tarn, "FROM earlier", SqlState.ACCESS_DENIED, "allowed_locations");
      for (String path :
          List.of(
              "open2/t.parquet",
              "private/missing.parquet",
              "open/../private/t.parquet",
              "open/missing/../../private/t.parquet",
              "open/file.parquet",
              "open/folder/t.parquet",
              "open/folder/../private/t.parquet",
              "open/dangling.parquet",
              "*/t.parquet",
              "open/*/../../private/t.parquet",
              "open/f*.parquet",
              "open")) {
        for (String function : List.of("", "read_parquet")) {
          String table = "'" + root + "/" + path + "'";
          fails(
              tarn,
              "SELECT count(*) FROM " + (function.isEmpty() ? table : function + "(" + table + ")"),
              SqlState.ACCESS_DENIED,
              "allowed_locations");
        }
      }
      for (String path :
          List.of(
              "private/new.parquet",
              "open/folder/new.parquet",
              "open/dangling.parquet",
              "open/missing/../../new.parquet")) {
        fails(tarn, copyTo(root + "/" + path), SqlState.ACCESS_DENIED, "allowed_locations");
      }
      assertThat(root.resolve("private/new.parquet")).doesNotExist();
    }
  }

  @Test
  void restrictionsOnlyTighten() {
    try (TestEngine tarn =
        new TestEngine(Map.of("allowed_locations", root.toString(), "read_only", "on"))) {
      tarn.rows("SET allowed_locations = '" + root + "/a, \"" + root + "/b,c\"'; RESET ALL");
      assertThat(tarn.rows("SHOW allowed_locations"))
          .containsExactly(root + "/a, \"" + root + "/b,c\"");
      for (String statement :
          List.of(
              "RESET allowed_locations",
              "SET allowed_locations = '*'",
              "SET allowed_locations = '/'",
              "SET read_only = off",
              "CREATE STORAGE LOCATION x URL '" + root + "'",
              "ATTACH 'anything' AS x (TYPE iceberg)")) {
        fails(tarn, statement, SqlState.ACCESS_DENIED, "");
      }
      fails(tarn, copyTo(root + "/a/t.parquet"), SqlState.READ_ONLY, "read-only");
    }
  }

  @Test
  void aLockedEngineKeepsWhatItsScriptSetUp() throws IOException {
    Files.createDirectory(root.resolve("bucket"));
    try (S3Server server = new S3Server(root);
        Engine engine =
            Engine.builder()
                .allowedLocations(List.of("s3://bucket/open"))
                .lockSettings()
                .script(S3Server.createLocation(server.endpoint()) + "; SET threads = 1")
                .open()) {
      Session session = engine.newSession();
      session
          .execute(
              copyTo("s3://bucket/open/t.parquet")
                  + "; CREATE TABLE t LOCATION s3 PATH 'bucket/open/t.parquet'; FROM t")
          .finish();
      for (String statement :
          List.of(
              "SET threads = 2",
              "RESET ALL",
              "SET lock_settings = off",
              "DROP STORAGE LOCATION s3",
              "FROM 's3://bucket/open2/t.parquet'",
              "FROM 's3://bucket/open/../t.parquet'",
              "FROM 's3://bucket/*/t.parquet'",
              "FROM '" + root + "/bucket/open/t.parquet'")) {
        fails(() -> session.execute(statement).finish(), SqlState.ACCESS_DENIED, "");
      }
      fails(
          () -> session.execute("CREATE TABLE u LOCATION s3 PATH 'bucket/open/../x'"),
          SqlState.INVALID_PARAMETER_VALUE,
          "leads out");
    }
  }

  @Test
  void noAnswerOrErrorRepeatsASecret() {
    try (S3Server server = new S3Server(root);
        TestEngine tarn = new TestEngine()) {
      String create =
          "CREATE STORAGE LOCATION lake URL 's3://bucket' WITH (endpoint = '"
              + server.endpoint()
              + "', region = 'r', %s)";
      assertThat(
              List.of(
                  fails(
                      tarn,
                      create.formatted("access_key_id = 'a' 'hush'"),
                      SqlState.SYNTAX_ERROR,
                      "Syntax error"),
                  fails(
                      tarn,
                      "SELECT 1; ATTACH 'x' AS y (TYPE iceberg, token hush-hush)",
                      SqlState.SYNTAX_ERROR,
                      "Syntax error"),
                  fails(
                      tarn,
                      create.formatted("secret = 'hush'"),
                      SqlState.INVALID_PARAMETER_VALUE,
                      "no option secret"),
                  fails(
                      tarn,
                      create.formatted("secret_access_key = 'hush'"),
                      SqlState.INVALID_PARAMETER_VALUE,
                      "needs both"),
                  fails(
                      tarn,
                      create.formatted(
                          "access_key_id = 'hush', secret_access_key = 'hush', anonymous = true"),
                      SqlState.INVALID_PARAMETER_VALUE,
                      "anonymous"),
                  fails(
                      tarn,
                      "CREATE STORAGE LOCATION x URL 's3://me:hush@bucket'",
                      SqlState.INVALID_PARAMETER_VALUE,
                      "plain bucket"),
                  tarn.rows(
                          create.formatted("access_key_id = 'hush', secret_access_key = 'hush'")
                              + "; SHOW STORAGE LOCATIONS")
                      .toString(),
                  tarn.rows("SHOW ALL").toString()))
          .noneMatch(text -> text.contains("hush"));
      assertThat(tarn.rows("SHOW STORAGE LOCATIONS")).containsExactly("lake | s3://bucket");
      fails(tarn, create.formatted("anonymous"), SqlState.DUPLICATE_OBJECT, "exists already");
      assertThat(tarn.rows("DROP STORAGE LOCATION LAKE; SHOW STORAGE LOCATIONS")).isEmpty();
    }
  }
}
