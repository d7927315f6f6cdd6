package io.brine.minion;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.minion.functions.AgentFunctions;
import io.brine.modules.api.FunctionSource;
import org.junit.jupiter.api.Test;

class AgentFunctionsTest {
  @Test
  void theSignaturesAreThoseOfTheRealFunctions() {
    for (FunctionSource.Kind kind : FunctionSource.Kind.values()) {
      assertThat(AgentFunctions.signatures().names(kind))
          .isEqualTo(new AgentFunctions(null).names(kind));
    }
  }
}
