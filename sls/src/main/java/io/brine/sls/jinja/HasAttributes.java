package io.brine.sls.jinja;

import io.brine.sls.value.Opaque;
import io.brine.sls.value.Value;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object of the template language, such as {@code loop} or an imported file. */
interface HasAttributes extends Opaque {
  @Nullable Value attribute(String name);

  /** For suggestions. */
  default Collection<String> attributeNames() {
    return List.of();
  }
}
