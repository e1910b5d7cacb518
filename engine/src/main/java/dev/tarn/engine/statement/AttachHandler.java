package dev.tarn.engine.statement;

import dev.tarn.engine.catalog.SchemaName;
import dev.tarn.planner.parser.CatalogCommand;

/** ATTACH and DETACH. */
record AttachHandler(StatementContext context) {
  void attach(CatalogCommand.Attach attach) {
    context.checkMayConnect("ATTACH");
    context
        .attachments()
        .attach(attach.name(), attach.source(), attach.options(), attach.onConflict());
  }

  void detach(CatalogCommand.Detach detach) {
    context.checkMayConnect("DETACH");
    context.attachments().detach(detach.name(), detach.ifExists());
    if (context.catalog().currentSchema().catalog().equalsIgnoreCase(detach.name())) {
      context.use(SchemaName.MAIN);
    }
  }
}
