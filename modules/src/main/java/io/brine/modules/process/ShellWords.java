package io.brine.modules.process;

import io.brine.sls.BrineException;
import java.util.ArrayList;
import java.util.List;

/** Splits a line into words as a POSIX shell does, but expands nothing. */
public final class ShellWords {
  private ShellWords() {}

  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char letter = line.charAt(i);
      if (quote == 0 && " \t\r\n".indexOf(letter) >= 0) {
        if (inWord) {
          words.add(word.toString());
          word.setLength(0);
        }
        inWord = false;
        continue;
      }
      inWord = true;
      if (quote != 0 && letter == quote) {
        quote = 0;
      } else if (quote == 0 && (letter == '\'' || letter == '"')) {
        quote = letter;
      } else if (letter == '\\' && i + 1 < line.length() && isEscaped(line.charAt(i + 1), quote)) {
        word.append(line.charAt(++i));
      } else {
        word.append(letter);
      }
    }
    if (quote != 0) {
      throw new BrineException("No closing quotation");
    }
    if (inWord) {
      words.add(word.toString());
    }
    return words;
  }

  private static boolean isEscaped(char next, char quote) {
    return quote == 0 || (quote == '"' && (next == '"' || next == '\\'));
  }
}
