package io.brine.reactor;

import io.brine.bus.Routes;
import io.brine.bus.Topic;
import io.brine.bus.Traces;
import io.brine.schemas.Cause;
import io.brine.schemas.Command;
import io.brine.schemas.Event;
import io.brine.schemas.Handover;
import io.brine.schemas.Request;
import io.brine.schemas.Source;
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
  static final String ERROR_TAG = "brine/reactor/error";
  static final String THROTTLED_TAG = "brine/reactor/throttled";

  /** The most reactions in a chain, each caused by an event of the one before. */
  static final int MAX_DEPTH = 10;

  /** After this much of one batch, rules are put off, so that its transaction cannot time out. */
  static final long BATCH_MILLIS = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(LiveEffects.class);
  private static final String USER = "Reactor";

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
    // The error that ends a chain lies one step beyond it, and must still be able to raise an
    // alarm.
    int limit = event.getTag().equals(ERROR_TAG) ? MAX_DEPTH + 2 : MAX_DEPTH;
    if (event.getCause().getDepth() >= limit) {
      throw new BrineException(
          "the chain of reactions that led to this event has reached the depth limit of "
              + MAX_DEPTH);
    }
    Cause cause = causedBy(event, reaction.file());
    Request request = host.request(reaction, jobIds.get(), cause);
    if (rule.serial()) {
      if (!request.getConcurrencyKey().isEmpty()) {
        throw new BrineException("a serial rule sets the concurrency key itself");
      }
      request.setConcurrencyKey("reactor/" + rule.group(trigger.getKey()));
      request.setConcurrencyLimit(1);
    }
    outlet.send(
        Topic.QUEUE, Routes.of(request), new Command("", USER, request), cause.getTraceparent());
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
    if (!event.getTag().equals(ERROR_TAG) && event.getCause().getDepth() <= MAX_DEPTH) {
      Dict data = fault.toValue().put("tag", event.getTag()).put("event_id", event.getId());
      outlet.publish(Intake.event(ERROR_TAG, data, outlet.now(), causedBy(event, fault.file())));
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
    outlet.publish(Intake.event(THROTTLED_TAG, data, outlet.now(), causedBy(first, rule.name())));
  }

  @Override
  public boolean isLate() {
    return clock.millis() - outlet.now() > BATCH_MILLIS;
  }

  private static Cause causedBy(Event event, String file) {
    Cause earlier = event.getCause();
    return new Cause(
        Source.REACTOR,
        USER,
        file,
        event.getId(),
        event.getTag(),
        "",
        earlier.getDepth() + 1,
        Traces.childOf(earlier.getTraceparent()));
  }
}
