package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.Attachment;
import dev.tarn.api.catalog.CatalogType;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * {@code ATTACH … (TYPE iceberg)} for a REST catalog, and any {@link Catalog} of an application's.
 */
public final class IcebergCatalogType implements CatalogType {
  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public boolean accepts(Object source) {
    return source instanceof Catalog;
  }

  @Override
  public IcebergCatalog attach(Attachment attachment) {
    ShutdownHooks.prevent();
    CatalogCalls calls =
        new CatalogCalls(
            attachment.name(),
            new CatalogSecrets(
                attachment.source() instanceof RESTCatalog rest
                    ? rest.properties()
                    : attachment.options()));
    if (attachment.source() instanceof Catalog own && attachment.options().isEmpty()) {
      return new IcebergCatalog(attachment, own, calls, () -> {});
    } else if (!(attachment.source() instanceof String url)) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          "TYPE iceberg takes a URL with options, or an Iceberg Catalog with none");
    } else {
      RESTCatalog rest = RestCatalogs.connect(attachment.name(), url, attachment.options(), calls);
      return new IcebergCatalog(attachment, rest, calls, rest);
    }
  }
}
