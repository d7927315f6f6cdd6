package io.brine.sls.python;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "web*,web/01,true",
    "*.sls,a.sls.bak,false",
    "w?b,w🙂b,true",
    "[a-c]1,b1,true",
    "[!a-c]1,b1,false",
    "[]]x,]x,true",
    "[a-]x,-x,true",
    "a[,a[,true",
    "Web*,web,false",
    "*a*a*a*a*a*a*a*a*a*a*b,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,false"
  })
  void matchesAsFnmatchDoes(String pattern, String text, boolean expected) {
    assertThat(Glob.matches(pattern, text)).isEqualTo(expected);
  }
}
