package io.brine.reactor;

import io.brine.bus.Routes;
import io.brine.bus.Topic;
import io.brine.schemas.Cause;
import io.brine.schemas.Command;
import io.brine.schemas.Event;
import io.brine.schemas.Handover;
import io.brine.schemas.Request;
import io.brine.schemas.Throttled;
import io.brine.schemas.Trigger;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import java.time.Clock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what the rules decide into requests and events. */
final class LiveEffects implements RuleMatcher.Effects {
  static final String THROTTLED_TAG = "brine/reactor/throttled";

  /** After this much of one batch, rules are put off, so that its transaction cannot time out. */
  static final long BATCH_MILLIS = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(LiveEffects.class);

  private final ReactorHost host;
  private final Outlet outlet;
  private final Supplier<String> jobIds;
  private final Clock clock;

  LiveEffects(ReactorHost host, Outlet outlet, Supplier<String> jobIds, Clock clock) {
    this.host = host;
    this.outlet = outlet;
    this.jobIds = jobIds;
    this.clock = clock;
  }

  @Override
  public void react(Reaction reaction, Rule rule, Trigger trigger) {
    Event event = trigger.getEvent();
    Chain.requireRoomToReact(event);
    Cause cause = Chain.next(event, reaction.file());
    Request request = host.request(reaction, jobIds.get(), cause);
    if (rule.serial()) {
      if (!request.getConcurrencyKey().isEmpty()) {
        throw new BrineException("a serial rule sets the concurrency key itself");
      }
      request.setConcurrencyKey("reactor/" + rule.group(trigger.getKey()));
      request.setConcurrencyLimit(1);
    }
    outlet.send(
        Topic.QUEUE,
        Routes.of(request),
        new Command("", cause.getUser(), request),
        cause.getTraceparent());
  }

  @Override
  public void handOver(String group, Trigger trigger) {
    outlet.send(
        Topic.REACTOR_KEYED,
        group,
        new Handover(trigger),
        trigger.getEvent().getCause().getTraceparent());
  }

  @Override
  public void fail(Fault fault, Event event) {
    LOG.error("The rule {} failed on {}: {}", fault.place(), event.getTag(), fault.error());
    if (Chain.mayAnnounceFault(event)) {
      Dict data = fault.toValue().put("tag", event.getTag()).put("event_id", event.getId());
      outlet.publish(
          Intake.event(Chain.ERROR_TAG, data, outlet.now(), Chain.next(event, fault.file())));
    }
  }

  @Override
  public void throttled(Rule rule, Throttled window) {
    Event first = window.getFirst().getEvent();
    Dict data =
        new Dict()
            .put("file", rule.name())
            .put("tag", first.getTag())
            .put("key", window.getFirst().getKey())
            .put("count", window.getSuppressed());
    outlet.publish(Intake.event(THROTTLED_TAG, data, outlet.now(), Chain.next(first, rule.name())));
  }

  @Override
  public boolean isLate() {
    return clock.millis() - outlet.now() > BATCH_MILLIS;
  }
}
