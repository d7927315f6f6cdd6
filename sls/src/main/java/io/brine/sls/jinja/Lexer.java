package io.brine.sls.jinja;

import io.brine.sls.python.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a template into text and tags, and applies the rules for white space around tags. */
final class Lexer {
  private enum Opening {
    BLOCK,
    PRINT,
    COMMENT,
    LINE_STATEMENT,
    LINE_COMMENT
  }

  private final Syntax syntax;
  private final Cursor cursor;
  private final String text;
  private final TagLexer tags;
  private final List<Opening> openings = new ArrayList<>(List.of(Opening.values()));

  private Lexer(String file, String text, Syntax syntax) {
    this.syntax = syntax;
    this.text = text;
    this.cursor = new Cursor(file, text);
    this.tags = new TagLexer(cursor);
    openings.removeIf(opening -> delimiter(opening).isEmpty());
    openings.sort(Comparator.comparingInt(opening -> -delimiter(opening).length()));
  }

  static Tokens template(String file, String source, Syntax syntax) {
    String text = source.replace("\r\n", "\n").replace('\r', '\n');
    if (text.endsWith("\n") && !syntax.keepTrailingNewline()) {
      text = text.substring(0, text.length() - 1);
    }
    return new Lexer(file, text, syntax).read();
  }

  static Tokens expression(String origin, String text) {
    Cursor cursor = new Cursor(origin, text);
    new TagLexer(cursor).readAll();
    return cursor.finish();
  }

  private Tokens read() {
    int position = 0;
    while (position < text.length()) {
      Opening opening = openingAt(position);
      if (opening == null) {
        position++;
      } else {
        readTag(opening, position);
        position = cursor.at();
      }
    }
    emitText(text.length(), text.length());
    return cursor.finish();
  }

  private String delimiter(Opening opening) {
    return switch (opening) {
      case BLOCK -> syntax.blockStart();
      case PRINT -> syntax.variableStart();
      case COMMENT -> syntax.commentStart();
      case LINE_STATEMENT -> syntax.lineStatementPrefix();
      case LINE_COMMENT -> syntax.lineCommentPrefix();
    };
  }

  private @Nullable Opening openingAt(int position) {
    for (int i = 0; i < openings.size(); i++) {
      Opening opening = openings.get(i);
      if (text.startsWith(delimiter(opening), position)
          && (opening != Opening.LINE_STATEMENT || startsLine(beforeBlanks(position)))) {
        return opening;
      }
    }
    return null;
  }

  private void readTag(Opening opening, int start) {
    textBefore(opening, start);
    switch (opening) {
      case PRINT -> {
        cursor.emit(Token.Kind.PRINT_START, syntax.variableStart());
        tags.readUntil(syntax.variableEnd());
        close(syntax.variableEnd(), false);
      }
      case BLOCK -> block();
      case COMMENT -> comment();
      case LINE_COMMENT -> cursor.moveTo(cursor.endOfLine());
      case LINE_STATEMENT -> {
        cursor.emit(Token.Kind.BLOCK_START, syntax.lineStatementPrefix());
        tags.readUntil("\n");
        int next = cursor.afterSpace(cursor.at());
        cursor.moveTo(next == text.length() ? next : text.lastIndexOf('\n', next) + 1);
      }
    }
  }

  /** Emits the text up to a tag, and moves past the tag's opening and its sign. */
  private void textBefore(Opening opening, int start) {
    int inside = start + delimiter(opening).length();
    boolean minus = text.startsWith("-", inside);
    boolean plus = text.startsWith("+", inside);
    boolean lineBased = opening == Opening.LINE_STATEMENT || opening == Opening.LINE_COMMENT;
    boolean dropsIndent = syntax.lstripBlocks() && !plus && opening != Opening.PRINT;
    int end = start;
    if (minus) {
      while (end > cursor.at() && Text.isSpace(text.charAt(end - 1))) {
        end--;
      }
    } else if (lineBased || (dropsIndent && startsLine(beforeBlanks(start)))) {
      end = beforeBlanks(start);
    }
    emitText(end, minus || plus ? inside + 1 : inside);
  }

  private int beforeBlanks(int position) {
    int start = position;
    while (start > cursor.at()
        && text.charAt(start - 1) != '\n'
        && Text.isSpace(text.charAt(start - 1))) {
      start--;
    }
    return start;
  }

  private boolean startsLine(int position) {
    return position == 0 || text.charAt(position - 1) == '\n';
  }

  private void emitText(int end, int resume) {
    if (end > cursor.at()) {
      cursor.emit(
          Token.Kind.TEXT, text.substring(cursor.at(), end).replace("\n", syntax.newline()));
    }
    cursor.moveTo(resume);
  }

  private void block() {
    int rawEnd = afterLoneWord("raw", cursor.at());
    if (rawEnd >= 0) {
      cursor.moveTo(rawEnd);
      close(syntax.blockEnd(), false);
      raw();
      return;
    }
    cursor.emit(Token.Kind.BLOCK_START, syntax.blockStart());
    tags.readUntil(syntax.blockEnd());
    close(syntax.blockEnd(), syntax.trimBlocks());
  }

  private void raw() {
    String opening = syntax.blockStart();
    for (int start = text.indexOf(opening, cursor.at());
        start >= 0;
        start = text.indexOf(opening, start + 1)) {
      int end = afterLoneWord("endraw", afterSign(start + opening.length()));
      if (end >= 0) {
        textBefore(Opening.BLOCK, start);
        cursor.moveTo(end);
        close(syntax.blockEnd(), syntax.trimBlocks());
        return;
      }
    }
    throw cursor.fault("Missing end of raw directive");
  }

  /** Where the closing delimiter starts, if the tag holds only this word; else -1. */
  private int afterLoneWord(String word, int inside) {
    int start = cursor.afterSpace(inside);
    if (!text.startsWith(word, start)) {
      return -1;
    }
    int end = cursor.afterSpace(start + word.length());
    return text.startsWith(syntax.blockEnd(), afterSign(end)) ? end : -1;
  }

  private int afterSign(int position) {
    return text.startsWith("-", position) || text.startsWith("+", position)
        ? position + 1
        : position;
  }

  private void comment() {
    int end = text.indexOf(syntax.commentEnd(), cursor.at());
    if (end < 0) {
      throw cursor.fault("Missing end of comment tag");
    }
    cursor.moveTo(end > cursor.at() && afterSign(end - 1) == end ? end - 1 : end);
    close(syntax.commentEnd(), syntax.trimBlocks());
  }

  private void close(String delimiter, boolean trimsLineBreak) {
    if (cursor.take("-" + delimiter)) {
      cursor.moveTo(cursor.afterSpace(cursor.at()));
    } else if (!cursor.take("+" + delimiter) && cursor.take(delimiter) && trimsLineBreak) {
      cursor.take("\n");
    }
  }
}
