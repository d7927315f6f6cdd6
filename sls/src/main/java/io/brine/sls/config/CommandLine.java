package io.brine.sls.config;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Opaque;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Salt's reading of a function's arguments from words: YAML values, and {@code key=value}. */
public final class CommandLine {
  private static final int JID_LENGTH = 20;

  private CommandLine() {}

  public static Arguments parse(List<String> words) {
    return parse(words, Set.of());
  }

  /** As above, but these keywords stay text, as {@code --no-parse} asks. */
  public static Arguments parse(List<String> words, Set<String> unparsed) {
    return parse(Value.ofStrings(words), unparsed);
  }

  /**
   * Reads a list such as an orchestration's {@code arg}. Text is read as a word is, a mapping
   * marked {@code __kwarg__} gives keywords, and any other item is kept.
   */
  public static Arguments parse(Seq items, Set<String> unparsed) {
    List<Value> positional = new ArrayList<>();
    Dict keywords = new Dict();
    for (Value item : items) {
      if (item instanceof Dict mapping && mapping.flag("__kwarg__")) {
        keywords.putAll(mapping).remove("__kwarg__");
      } else if (item instanceof Str word && keywordEnd(word.value()) > 0) {
        String name = word.value().substring(0, keywordEnd(word.value()));
        String text = word.value().substring(name.length() + 1);
        keywords.put(name, unparsed.contains(name) ? new Str(text) : value(text));
      } else {
        positional.add(item instanceof Str word ? value(word.value()) : item);
      }
    }
    return new Arguments(positional, keywords);
  }

  /** Where the {@code =} of a keyword stands, or -1. A script of several lines has none. */
  private static int keywordEnd(String word) {
    int equals = word.indexOf('=');
    int newline = word.indexOf('\n');
    if (equals <= 0
        || word.startsWith("==", equals)
        || (newline >= 0 && newline < word.length() - 1)) {
      return -1;
    }
    for (int i = 0; i < equals; i++) {
      char letter = word.charAt(i);
      boolean later = Character.isDigit(letter) || letter == '.' || letter == '-';
      if (!(Character.isLetter(letter) || letter == '_' || (i > 0 && later))) {
        return -1;
      }
    }
    return equals;
  }

  /** One word as a value. Whatever YAML would lose or refuse stays text. */
  public static Value value(String word) {
    if (word.equals("None")) {
      return None.NONE;
    }
    if (staysText(word)) {
      return new Str(word);
    }
    try {
      Value parsed = isPlain(word) ? Yaml.scalar(word) : Yaml.load(word, "argument");
      return isMeant(parsed, word) ? parsed : new Str(word);
    } catch (BrineException e) {
      return new Str(word);
    }
  }

  private static boolean staysText(String word) {
    String trimmed = word.strip();
    boolean digits = consistsOf(trimmed, "0123456789_");
    return List.of("", "---", "...", "|", ">", "!").contains(trimmed)
        || (digits && (trimmed.contains("_") || trimmed.length() == JID_LENGTH))
        || word.contains("\n")
        || word.contains("\r")
        || word.contains("\t");
  }

  /** Most words need no YAML parser, which a short command would have to load. */
  private static boolean isPlain(String word) {
    return !word.equals("-")
        && consistsOf(word.toLowerCase(Locale.ROOT), "abcdefghijklmnopqrstuvwxyz0123456789_./-");
  }

  private static boolean consistsOf(String text, String alphabet) {
    for (int i = 0; i < text.length(); i++) {
      if (alphabet.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean isMeant(Value parsed, String word) {
    if (parsed instanceof Dict) {
      return word.startsWith("{");
    } else if (parsed instanceof Seq) {
      return word.startsWith("[");
    } else if (parsed.isNone()) {
      return Yaml.scalar(word.strip()).isNone();
    } else if (parsed instanceof Str) {
      return !word.contains("#");
    }
    return !(parsed instanceof Bytes || parsed instanceof Opaque);
  }
}
