package io.brine.sls.top;

import io.brine.sls.value.Dict;

/** What a top file's targets are matched against. */
public record Minion(String id, Dict grains, Dict pillar) {}
