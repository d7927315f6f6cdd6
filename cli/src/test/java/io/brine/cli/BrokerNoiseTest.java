package io.brine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.spi.FilterReply;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.NotControllerException;
import org.junit.jupiter.api.Test;

class BrokerNoiseTest {
  @Test
  void onlyTheBrokersPassingErrorsAreDropped() {
    Throwable passing = new CompletionException(new NotControllerException("electing"));
    assertThat(reply("kafka.server.ControllerApis", passing)).isEqualTo(FilterReply.DENY);
    assertThat(reply("io.brine.master.Master", passing)).isEqualTo(FilterReply.NEUTRAL);
    assertThat(reply("kafka.log.LogManager", new KafkaStorageException("full")))
        .isEqualTo(FilterReply.NEUTRAL);
  }

  private static FilterReply reply(String logger, Throwable failure) {
    return new BrokerNoise()
        .decide(
            new LoggingEvent(
                "", new LoggerContext().getLogger(logger), Level.ERROR, "", failure, null));
  }
}
