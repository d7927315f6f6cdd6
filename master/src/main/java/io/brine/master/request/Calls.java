package io.brine.master.request;

import io.brine.schemas.Call;
import io.brine.sls.BrineException;
import io.brine.sls.config.CommandLine;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns arguments into a {@link Call} and back. No topic gets a {@code pillar=} in the clear. */
public final class Calls {
  /** Kafka's records hold about a megabyte, and a call travels in several. */
  private static final int MAX_CHARS = 400_000;

  private static final String SECRET = "pillar";
  private static final String MASK = "**********";

  private final UnaryOperator<byte[]> seal;
  private final UnaryOperator<byte[]> open;

  /** Takes the encryption and decryption that all masters share. */
  public Calls(UnaryOperator<byte[]> seal, UnaryOperator<byte[]> open) {
    this.seal = seal;
    this.open = open;
  }

  public Call of(String function, Arguments arguments) {
    Dict shown = new Dict();
    Dict secret = new Dict();
    arguments
        .keywords()
        .entries()
        .forEach(
            (key, value) -> {
              boolean hidden = isSecret(key.toString(), value);
              shown.put(key, hidden ? mask(key.toString(), value) : value);
              if (hidden) {
                secret.put(key, value);
              }
            });
    String positional = Json.write(Seq.copyOf(arguments.positional()));
    String keywords = Json.write(shown);
    byte[] sealed =
        secret.isEmpty()
            ? new byte[0]
            : seal.apply(Json.write(secret).getBytes(StandardCharsets.UTF_8));
    if (positional.length() + keywords.length() + sealed.length > MAX_CHARS) {
      throw new BrineException(
          "The arguments of '"
              + function
              + "' are longer than "
              + MAX_CHARS
              + " characters; put large data in a file or in pillar");
    }
    return new Call(function, positional, keywords, ByteBuffer.wrap(sealed));
  }

  /** The arguments with their secrets. */
  public Arguments open(Call call) {
    Arguments arguments = masked(call);
    ByteBuffer sealed = call.getSealed().duplicate();
    if (sealed.hasRemaining()) {
      byte[] bytes = new byte[sealed.remaining()];
      sealed.get(bytes);
      arguments
          .keywords()
          .putAll(Json.parseDict(new String(open.apply(bytes), StandardCharsets.UTF_8)));
    }
    return arguments;
  }

  /** The arguments as listings and events show them. */
  public static Arguments masked(Call call) {
    return new Arguments(
        Json.parseSeq(call.getArguments()).items(), Json.parseDict(call.getKeywords()));
  }

  public static Arguments masked(Arguments arguments) {
    Dict shown = new Dict();
    arguments
        .keywords()
        .entries()
        .forEach(
            (key, value) ->
                shown.put(
                    key, isSecret(key.toString(), value) ? mask(key.toString(), value) : value));
    return new Arguments(arguments.positional(), shown);
  }

  /** Reads Salt's {@code arg} list, in which a mapping marked {@code __kwarg__} holds keywords. */
  public static Arguments fromSaltList(Value list, Dict moreKeywords) {
    List<Value> positional = new ArrayList<>();
    Dict keywords = new Dict();
    Seq items = list instanceof Seq given ? given : list.isNone() ? new Seq() : Seq.of(list);
    for (Value item : items) {
      if (item instanceof Dict marked && marked.flag("__kwarg__")) {
        keywords.putAll(marked);
      } else {
        positional.add(item);
      }
    }
    keywords.putAll(moreKeywords).remove("__kwarg__");
    return new Arguments(positional, keywords);
  }

  /**
   * As {@link #fromSaltList}, for a list that a user wrote. As in Salt, a text such as {@code
   * test=True} is a keyword there.
   */
  public static Arguments fromWrittenList(String function, Value list, Dict moreKeywords) {
    Arguments given = fromSaltList(list, moreKeywords);
    List<Value> positional = new ArrayList<>();
    Dict keywords = given.keywords().copy();
    for (Value item : given.positional()) {
      Dict named =
          item instanceof Str word && word.value().contains("=")
              ? CommandLine.parse(List.of(word.value())).keywords()
              : new Dict();
      // A shell command may begin with an assignment.
      boolean command =
          function.startsWith("cmd.")
              && positional.isEmpty()
              && !keywords.has("cmd")
              && !named.has("cmd")
              && item.toString().contains(" ");
      if (named.isEmpty() || command) {
        positional.add(item);
      } else {
        keywords.putAll(named);
      }
    }
    return new Arguments(positional, keywords);
  }

  /**
   * A function that calls another, such as {@code salt.execute}, takes the pillar one level down.
   */
  private static boolean isSecret(String keyword, Value value) {
    return keyword.equals(SECRET)
        ? value.truthy()
        : value instanceof Dict inner && inner.flag(SECRET);
  }

  private static Value mask(String keyword, Value value) {
    return !keyword.equals(SECRET) && value instanceof Dict inner
        ? inner.copy().put(SECRET, MASK)
        : Value.of(MASK);
  }
}
