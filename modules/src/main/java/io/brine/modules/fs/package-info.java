/** The host's file system, for every module: safe writes, owners, modes, hashes and diffs. */
package io.brine.modules.fs;
