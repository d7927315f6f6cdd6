package io.brine.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.filter.ThresholdFilter;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.status.NopStatusListener;
import io.brine.cli.output.Page;
import io.brine.minion.jobs.RunningJob;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.TreeMap;

/** Sets Logback up from {@link Logging}. Logback finds this class as a service. */
public final class LogConfigurator extends ContextAwareBase implements Configurator {
  private static final long MAX_FILE_BYTES = 50L << 20;

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    loggers.getStatusManager().add(new NopStatusListener());
    Logging settings = Logging.current();
    Level console = Level.toLevel(settings.console());
    Level file = settings.file().isPresent() ? Level.toLevel(settings.fileLevel()) : Level.OFF;
    Level finest = console.isGreaterOrEqual(file) ? file : console;

    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(forLibraries(finest));
    loggers.getLogger("io.brine").setLevel(finest);
    settings
        .loggers()
        .forEach((name, level) -> loggers.getLogger(name).setLevel(Level.toLevel(level)));

    ConsoleAppender<ILoggingEvent> stderr = new ConsoleAppender<>();
    stderr.setTarget("System.err");
    attach(root, stderr, console, false);
    if (file != Level.OFF) {
      attachFile(root, settings.file().orElseThrow(), file);
    }
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Kafka warns of much that is routine, so the libraries stay two steps quieter than Brine. */
  private static Level forLibraries(Level own) {
    return switch (own.toInt()) {
      case Level.OFF_INT -> Level.OFF;
      case Level.DEBUG_INT -> Level.WARN;
      case Level.TRACE_INT -> Level.INFO;
      default -> Level.ERROR;
    };
  }

  private void attachFile(Logger root, Path file, Level level) {
    OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
    appender.setContext(getContext());
    try {
      appender.setOutputStream(new LogFile(file, MAX_FILE_BYTES));
      attach(root, appender, level, true);
    } catch (IOException e) {
      root.getLoggerContext()
          .getLogger(LogConfigurator.class)
          .warn("Cannot write the log file {}", file);
    }
  }

  private void attach(
      Logger root, OutputStreamAppender<ILoggingEvent> appender, Level level, boolean dated) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setCharset(StandardCharsets.UTF_8);
    encoder.setLayout(Logging.current().json() ? new JsonLayout() : new SaltLayout(dated));
    ThresholdFilter threshold = new ThresholdFilter();
    threshold.setLevel(level.toString());
    threshold.start();
    appender.setContext(getContext());
    appender.setEncoder(encoder);
    appender.addFilter(threshold);
    if (level.isGreaterOrEqual(Level.INFO)) {
      appender.addFilter(new BrokerNoise());
    }
    appender.start();
    root.addAppender(appender);
  }

  /** A minion's job is not put in the MDC, since that would start Logback for every call. */
  private static Map<String, String> contextOf(ILoggingEvent event) {
    Map<String, String> context = new TreeMap<>(event.getMDCPropertyMap());
    RunningJob.current().ifPresent(job -> context.put("jid", job.spec().jid()));
    return context;
  }

  /** Lines like Salt's, so that the patterns of a site's log tools still match. */
  private static final class SaltLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss,SSS");

    private final boolean dated;

    SaltLayout(boolean dated) {
      this.dated = dated;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
      StringBuilder line = new StringBuilder();
      if (dated) {
        TIME.formatTo(event.getInstant().atZone(ZoneId.systemDefault()), line);
        line.append(" [").append(event.getLoggerName()).append(']');
      }
      String level = event.getLevel() == Level.WARN ? "WARNING" : event.getLevel().toString();
      line.append('[').append(level).append(" ".repeat(8 - level.length())).append("] ");
      String jid = contextOf(event).get("jid");
      if (jid != null) {
        line.append("[JID: ").append(jid).append("] ");
      }
      // Indented, a message's further lines cannot pass for entries of their own.
      line.append(event.getFormattedMessage().replace("\n", "\n    ")).append('\n');
      if (event.getThrowableProxy() != null) {
        line.append(ThrowableProxyUtil.asString(event.getThrowableProxy()).indent(4));
      }
      return Page.harmless(line.toString());
    }
  }

  /** One object a line, for a log collector. */
  private static final class JsonLayout extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      Dict entry =
          new Dict()
              .put("time", event.getInstant().toString())
              .put("level", event.getLevel().toString())
              .put("logger", event.getLoggerName())
              .put("message", event.getFormattedMessage());
      contextOf(event).forEach(entry::put);
      if (event.getThrowableProxy() != null) {
        entry.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
      }
      return Json.write(entry) + "\n";
    }
  }
}
