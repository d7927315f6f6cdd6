package io.brine.master.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class GatekeeperTest {
  private static Dict admit(String permissions, String call) {
    Dict request = (Dict) Yaml.load("{client: runner, " + call + "}", "request");
    return new Gatekeeper(null, (jid, user) -> false)
        .admit(request, "ann", Grants.parse((Seq) Yaml.load(permissions, "permissions")));
  }

  @Test
  void tryingOtherRulesNeedsTheRightToAddThem() {
    String tester = "[{'@runner': [reactor.test, reactor.replay]}]";
    assertThat(admit(tester, "fun: reactor.test, arg: [tag, {}]").text("fun", ""))
        .isEqualTo("reactor.test");
    for (String call :
        List.of(
            "fun: reactor.test, arg: [tag], kwarg: {config: mine.yaml}",
            "fun: reactor.test, arg: [tag, {}, mine.yaml]",
            "fun: reactor.replay, arg: [1h, mine.yaml]")) {
      assertThatThrownBy(() -> admit(tester, call)).isInstanceOf(Gatekeeper.Denied.class);
      assertThat(admit("['@reactor']", call).text("client", "")).isEqualTo("runner");
    }
  }
}
