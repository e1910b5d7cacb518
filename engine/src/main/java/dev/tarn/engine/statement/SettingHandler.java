package dev.tarn.engine.statement;

import dev.tarn.engine.settings.Setting;
import dev.tarn.engine.settings.Settings;
import dev.tarn.planner.parser.Statement;
import java.util.List;
import java.util.stream.Stream;

/** SET, RESET and SHOW of settings. */
record SettingHandler(StatementContext context) {
  static List<String> columns(Statement.ShowSetting show) {
    return show.name().equals(Setting.ALL)
        ? List.of("name", "setting", "description")
        : List.of(show.name());
  }

  StatementResult set(Statement.SetSetting set) {
    context.set(set.name(), set.value());
    return StatementResult.NONE;
  }

  StatementResult show(Statement.ShowSetting show) {
    Settings settings = context.settings();
    return StatementResult.text(
        columns(show),
        show.name().equals(Setting.ALL)
            ? Setting.list().stream()
                .map(
                    setting ->
                        List.of(setting.name(), settings.text(setting), setting.description()))
            : Stream.of(List.of(settings.text(Setting.named(show.name())))));
  }
}
