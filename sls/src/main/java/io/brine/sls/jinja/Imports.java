package io.brine.sls.jinja;

import io.brine.sls.Place;
import io.brine.sls.SourceException;
import io.brine.sls.value.Value;
import java.util.Map;

/** The tags that use another file. */
final class Imports {
  private Imports() {}

  record Include(Place place, Expr name, boolean ignoreMissing, boolean withContext)
      implements Statement {
    @Override
    public Flow run(Scope scope, Output out) {
      TemplateFiles files = scope.render().files();
      Value names = name.evaluate(scope);
      TemplateFiles.Found found =
          ignoreMissing ? files.find(names, place) : files.require(names, place);
      try {
        if (found != null) {
          found.template().run(files.scopeFor(found, withContext ? scope : null), out);
        }
      } catch (SourceException e) {
        throw Faults.via(e, "included from", place);
      }
      return Flow.NEXT;
    }
  }

  /** The format is empty for a plain import, else yaml, json or text. */
  record Import(Place place, Expr name, String format, String alias, boolean withContext)
      implements Statement {
    @Override
    public Flow run(Scope scope, Output out) {
      ImportedFile file = load(name, withContext, place, scope);
      try {
        scope.set(alias, format.isEmpty() ? file : file.parse(format, scope.render().guard()));
      } catch (SourceException e) {
        throw Faults.via(e, "imported from", place);
      }
      return Flow.NEXT;
    }
  }

  /** Each alias maps to the name that it has in the file. */
  record From(Place place, Expr name, Map<String, String> aliases, boolean withContext)
      implements Statement {
    @Override
    public Flow run(Scope scope, Output out) {
      ImportedFile file = load(name, withContext, place, scope);
      aliases.forEach(
          (alias, exported) -> scope.set(alias, Access.attribute(file, exported, scope.render())));
      return Flow.NEXT;
    }
  }

  private static ImportedFile load(Expr name, boolean withContext, Place place, Scope scope) {
    TemplateFiles files = scope.render().files();
    TemplateFiles.Found found = files.require(name.evaluate(scope), place);
    try {
      return files.importFile(found, withContext ? scope.snapshot() : null);
    } catch (SourceException e) {
      throw Faults.via(e, "imported from", place);
    }
  }
}
