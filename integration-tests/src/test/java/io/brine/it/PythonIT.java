package io.brine.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.brine.sls.value.Dict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tree's own Python, on a real minion and a real master. */
class PythonIT {
  @RegisterExtension
  static final TestFleet FLEET =
      new TestFleet()
          .master("reactor: [{'salt/beacon/*/once/': ['salt://react.sls']}]")
          .minion("web01", "beacons: {once: [{word: heard}]}")
          .file("states/top.sls", "base: {'*': [site]}")
          .file("states/site.sls", "'{{ salt['greeting.say']('state') }}': note.shown")
          .file("states/_grains/rack.py", "def rack():\n    return {'rack': 'r7'}\n")
          .file(
              "states/_modules/greeting.py",
              """
              import os
              def say(who):
                  return "{} in {}".format(who, __grains__.get("rack"))
              def crash():
                  os._exit(4)
              """)
          .file(
              "states/_states/note.py",
              """
              def shown(name):
                  return {"name": name, "result": True, "changes": {}, "comment": __pillar__["line"]}
              """)
          .file(
              "states/_beacons/once.py",
              """
              def beacon(config):
                  __context__["polls"] = __context__.get("polls", 0) + 1
                  return [{"word": config[0]["word"]}] if __context__["polls"] == 2 else []
              """)
          .file(
              "states/react.sls",
              """
              #!py
              def run():
                  word = {"args": [{"key": "beacon"}, {"val": data["word"]}]}
                  return {"keep": {"local.grains.setval": [{"tgt": data["id"]}, word]}}
              """)
          .file(
              "states/_runners/fleet.py",
              """
              import salt.client, salt.key, salt.utils.event, salt.utils.master, salt.utils.minions
              def known():
                  return [
                      salt.key.Key(__opts__).list_keys()["minions"],
                      list(salt.utils.master.MasterPillarUtil("*", "glob").get_minion_pillar()),
                      salt.utils.minions.CkMinions(__opts__).check_minions("web*")["minions"],
                      salt.utils.event.get_event("master").fire_event({}, "site/known")]
              def greet():
                  __context__["retcode"] = 3
                  said = salt.client.LocalClient().cmd("G@rack:r7", "greeting.say", ["runner"], tgt_type="compound")
                  return [said, __salt__["test.arg"](1)["args"]]
              """)
          .file("states/_utils/notebook.py", "SEEN = []\n")
          .file(
              "states/_modules/memo.py",
              """
        import notebook
        SEEN = []
        def seen():
            SEEN.append(__opts__["id"])
            notebook.SEEN.append(__opts__["id"])
            return SEEN + notebook.SEEN
        """)
          .file(
              "pillar/memo.sls",
              "{% do salt['memo.seen']() %}seen: {{ salt['memo.seen']() | json }}")
          .file("pillar/top.sls", "base: {'web*': [line], 'memo*': [memo]}")
          .file(
              "pillar/line.sls",
              """
              #!py
              def run():
                  return {"line": __salt__["greeting.say"]("pillar") if "greeting.say" in __salt__ else ""}
              """);

  @Test
  void eachPillarStartsWithFreshModules() {
    FLEET.runner("saltutil.sync_modules").ok();
    FLEET.runner("saltutil.sync_utils").ok();

    FLEET.runner("pillar.show_pillar", "memo1").ok();

    assertThat(FLEET.runner("pillar.show_pillar", "memo2").ok().dict().text("seen", ""))
        .isEqualTo("['memo2', 'memo2', 'memo2', 'memo2']");
  }

  @Test
  void extensionsRunOnTheMinionAndOnTheMaster() {
    assertThat(FLEET.runner("saltutil.sync_all", "--out=json").ok().dict().get("runners"))
        .hasToString("['runners.fleet']");
    Dict states = FLEET.cli("web01", "state.apply", "--out=json").ok().dict().dict("web01");
    assertThat(states.dict("note_|-state in r7_|-state in r7_|-shown").text("comment", ""))
        .isEqualTo("pillar in r7");

    assertThat(FLEET.runner("fleet.known", "--out=json").ok().json())
        .hasToString("[['web01'], ['web01'], ['web01'], True]");
    assertThat(
            FLEET
                .runner("migrate.check", "--out=json")
                .ok()
                .dict()
                .dict("summary")
                .dict("extensions")
                .text("ready", ""))
        .isEqualTo("7");

    assertThat(FLEET.cli("web01", "greeting.crash").out()).contains("status 4");
    Finished greeted = FLEET.runner("fleet.greet", "--out=json");
    assertThat(greeted.json()).hasToString("[{'web01': 'runner in r7'}, [1]]");
    assertThat(greeted.exit()).isEqualTo(3);

    await()
        .atMost(TestFleet.PATIENCE)
        .untilAsserted(
            () -> assertThat(FLEET.cli("web01", "grains.get", "beacon").out()).contains("heard"));
  }
}
