package io.brine.cli.output;

/** The colours of Salt's default theme. */
enum Color {
  RED("0;31"),
  GREEN("0;32"),
  BLUE("0;34"),
  MAGENTA("0;35"),
  CYAN("0;36"),
  LIGHT_RED("0;1;31"),
  LIGHT_GREEN("0;1;32"),
  LIGHT_YELLOW("0;1;33"),
  LIGHT_BLUE("0;1;34"),
  LIGHT_MAGENTA("0;1;35");

  private final String code;

  Color(String code) {
    this.code = code;
  }

  String around(String text) {
    return "\033[" + code + "m" + text + "\033[0;0m";
  }
}
