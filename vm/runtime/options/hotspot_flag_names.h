// HotSpot's -XX flags, by the kind of their values. Written by packaging/list-hotspot-names.
#pragma once

// clang-format off
#define HOTSPOT_FRACTIONS " " \
    "CompileThresholdScaling EpsilonTLABElasticity EscapeAnalysisTimeout G1ConcMarkStepDurationMillis " \
    "G1LastPLABAverageOccupancy G1PeriodicGCSystemLoadThreshold G1RemSetFreeMemoryKeepExcessRatio " \
    "G1RemSetFreeMemoryStepDurationMillis InitialRAMPercentage InlineFrequencyRatio " \
    "JVMCINativeLibraryThreadFraction MaxRAMPercentage MinInlineFrequencyRatio MinRAMPercentage " \
    "ObjectCountCutOffPercent SafepointTimeoutDelay SelfDestructTimer ShenandoahAdaptiveDecayFactor " \
    "ShenandoahAdaptiveInitialConfidence ShenandoahAdaptiveInitialSpikeThreshold ShenandoahEvacWaste " \
    "ShenandoahGenerationalTenuringMortalityRateThreshold ShenandoahMinOldGenGrowthPercent ShenandoahOldEvacWaste " \
    "ShenandoahPacingSurcharge ShenandoahPromoEvacWaste StringDeduplicationGrowTableLoad " \
    "StringDeduplicationShrinkTableLoad StringDeduplicationTargetTableLoad SweeperThreshold Tier0ProfileDelayFactor " \
    "Tier2ProfileDelayFactor ZAllocationSpikeTolerance ZAsyncUnmappingLimit ZCollectionInterval " \
    "ZCollectionIntervalMajor ZCollectionIntervalMinor ZFragmentationLimit ZYoungCompactionLimit "

#define HOTSPOT_NUMBERS " " \
    "AOTCodeMaxSize AVX3Threshold AbortVMOnSafepointTimeoutDelay AbortVMOnVMOperationTimeoutDelay " \
    "ActiveProcessorCount AdaptiveSizeDecrementScaleFactor AdaptiveSizeMajorGCDecayTimeScale " \
    "AdaptiveSizePolicyCollectionCostMargin AdaptiveSizePolicyInitializingSteps AdaptiveSizePolicyOutputInterval " \
    "AdaptiveSizePolicyWeight AdaptiveSizeThroughPutPolicy AdaptiveTimeWeight AliasLevel " \
    "AllocateInstancePrefetchLines AllocatePrefetchDistance AllocatePrefetchInstr AllocatePrefetchLines " \
    "AllocatePrefetchStepSize AllocatePrefetchStyle ArchiveRelocationMode ArrayAllocatorMallocLimit " \
    "ArrayCopyLoadStoreMaxElem ArrayOperationPartialInlineSize AsyncDeflationInterval AsyncLogBufferSize " \
    "AutoBoxCacheMax AutoVectorizationOverrideProfitability AvgMonitorsPerThreadEstimate BCEATraceLevel " \
    "BaseFootPrintEstimate BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold BiasedLockingDecayTime " \
    "BiasedLockingStartupDelay BlockLayoutMinDiamondPercentage C1InlineStackLimit C1MaxInlineLevel C1MaxInlineSize " \
    "C1MaxRecursiveInlineLevel C1MaxTrivialSize CICompilerCount CodeCacheExpansionSize CodeCacheMinBlockLength " \
    "CodeCacheSegmentSize CodeEntryAlignment CompileThreshold CompilerDirectivesLimit CompilerThreadPriority " \
    "CompilerThreadStackSize CompressedClassSpaceSize ConcGCThreads ConditionalMoveLimit ContendedPaddingWidth " \
    "DiagnoseSyncOnValueBasedClasses DominatorSearchLimit EliminateAllocationArraySizeLimit " \
    "EliminateAllocationFieldsLimit EpsilonMaxTLABSize EpsilonMinHeapExpand EpsilonPrintHeapSteps " \
    "EpsilonTLABDecayTime EpsilonUpdateCountersStep ErgoHeapSizeLimit ErrorLogPrintCodeLimit ErrorLogTimeout " \
    "FreqInlineSize FullGCHeapDumpLimit G1AdaptiveIHOPNumInitialSamples G1ConcRSHotCardLimit G1ConcRSLogCacheSize " \
    "G1ConcRefinementGreenZone G1ConcRefinementRedZone G1ConcRefinementServiceIntervalMillis " \
    "G1ConcRefinementThreads G1ConcRefinementThresholdStep G1ConcRefinementYellowZone G1ConfidencePercent " \
    "G1EagerReclaimRemSetThreshold G1ExpandByPercentOfAvailable G1HeapRegionSize G1HeapWastePercent " \
    "G1MaxNewSizePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent G1NewSizePercent " \
    "G1NumCardsCostSampleThreshold G1NumCodeRootsCostSampleThreshold G1NumCollectionsKeepPinned G1OldCSetGroupSize " \
    "G1OldCSetRegionThresholdPercent G1PeriodicGCInterval G1RSetRegionEntries G1RSetSparseRegionEntries " \
    "G1RSetUpdatingPauseTimePercent G1RebuildRemSetChunkSize G1RefProcDrainInterval G1RemSetArrayOfCardsEntries " \
    "G1RemSetCoarsenHowlBitmapToHowlFullPercent G1RemSetCoarsenHowlToFullPercent " \
    "G1RemSetFreeMemoryRescheduleDelayMillis G1RemSetHowlMaxNumBuckets G1RemSetHowlNumBuckets G1ReservePercent " \
    "G1RestoreRetainedRegionChunksPerWorker G1RetainRegionLiveThresholdPercent " \
    "G1SATBBufferEnqueueingThresholdPercent G1SATBBufferSize G1SummarizeRSetStatsPeriod G1UpdateBufferSize " \
    "GCCardSizeInBytes GCDrainStackTargetSize GCHeapFreeLimit GCLockerEdenExpansionPercent " \
    "GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeLimit GCTimeRatio GuaranteedAsyncDeflationInterval " \
    "GuaranteedSafepointInterval HandshakeTimeout HeapBaseMinAddress HeapDumpGzipLevel " \
    "HeapFirstMaximumCompactionCount HeapMaximumCompactionInterval HeapSearchSteps HeapSizePerGCThread " \
    "HotMethodDetectionLimit IncreaseFirstTierCompileThresholdAt InitArrayShortSize InitialCodeCacheSize " \
    "InitialHeapSize InitialRAMFraction InitialSurvivorRatio InitialTenuringThreshold " \
    "InitiatingHeapOccupancyPercent InlineCacheBufferSize InlineFrequencyCount InlineSmallCode " \
    "InteriorEntryAlignment InterpreterProfilePercentage JVMCICompilerIdleDelay JVMCICounterSize JVMCIEventLogLevel " \
    "JVMCIHostThreads JVMCINMethodSizeLimit JVMCIThreads JVMCIThreadsPerNativeLibraryRuntime JVMCITraceLevel " \
    "JavaPriority10_To_OSPriority JavaPriority1_To_OSPriority JavaPriority2_To_OSPriority " \
    "JavaPriority3_To_OSPriority JavaPriority4_To_OSPriority JavaPriority5_To_OSPriority " \
    "JavaPriority6_To_OSPriority JavaPriority7_To_OSPriority JavaPriority8_To_OSPriority " \
    "JavaPriority9_To_OSPriority LargePageHeapSizeThreshold LargePageSizeInBytes LightweightFastLockingSpins " \
    "LiveNodeCountInliningCutoff LockingMode LogEventsBufferEntries LoopMaxUnroll LoopOptsCount " \
    "LoopPercentProfileLimit LoopStripMiningIter LoopStripMiningIterShortLoop LoopUnrollLimit LoopUnrollMin " \
    "MallocMaxTestWords MarkStackSize MarkStackSizeMax MarkSweepAlwaysCompactCount MarkSweepDeadRatio " \
    "MaxBCEAEstimateLevel MaxBCEAEstimateSize MaxDirectMemorySize MaxGCMinorPauseMillis MaxGCPauseMillis " \
    "MaxHeapFreeRatio MaxHeapSize MaxInlineLevel MaxInlineSize MaxJNILocalCapacity MaxJavaStackTraceDepth " \
    "MaxJumpTableSize MaxJumpTableSparseness MaxLabelRootDepth MaxLoopPad MaxMetaspaceExpansion " \
    "MaxMetaspaceFreeRatio MaxMetaspaceSize MaxNewSize MaxNodeLimit MaxRAM MaxRAMFraction MaxRecursiveInlineLevel " \
    "MaxTenuringThreshold MaxTrivialSize MaxVectorSize MetaspaceSize MinHeapDeltaBytes MinHeapFreeRatio MinHeapSize " \
    "MinInliningThreshold MinJumpTableSize MinMetaspaceExpansion MinMetaspaceFreeRatio MinPassesBeforeFlush " \
    "MinRAMFraction MinSurvivorRatio MinTLABSize MonitorDeflationMax MonitorUnlinkBatch " \
    "MonitorUsedDeflationThreshold MultiArrayExpandLimit NUMAChunkResizeWeight NUMAInterleaveGranularity " \
    "NUMAPageScanRate NUMASpaceResizeRate NewRatio NewSize NewSizeThreadIncrease NmethodSweepActivity " \
    "NoAsyncDeflationProgressMax NodeLimitFudgeFactor NonNMethodCodeHeapSize NonProfiledCodeHeapSize " \
    "NumberOfLoopInstrToAlign ObjectAlignmentInBytes OldPLABSize OldSize OnStackReplacePercentage OptoLoopAlignment " \
    "PLABWeight ParGCArrayScanChunk ParallelGCBufferWastePct ParallelGCThreads ParallelOldDeadWoodLimiterMean " \
    "ParallelOldDeadWoodLimiterStdDev PartialPeelNewPhiDelta PausePadding PerBytecodeRecompilationCutoff " \
    "PerBytecodeTrapLimit PerMethodRecompilationCutoff PerMethodSpecTrapLimit PerMethodTrapLimit PerfDataMemorySize " \
    "PerfDataSamplingInterval PerfMaxStringConstLength PreTouchParallelChunkSize PrefetchCopyIntervalInBytes " \
    "PrefetchFieldsAhead PrefetchScanIntervalInBytes PretenureSizeThreshold ProcessDistributionStride " \
    "ProfileMaturityPercentage ProfiledCodeHeapSize PromotedPadding QueuedAllocationWarningCount RTMAbortRatio " \
    "RTMAbortThreshold RTMLockingCalculationDelay RTMLockingThreshold RTMRetryCount RTMSpinLoopCount " \
    "RTMTotalCountIncrRate RefDiscoveryPolicy ReferencesPerThread RepeatCompilation ReplaySuppressInitializers " \
    "ReservedCodeCacheSize ScavengeRootsInCode ServiceThreadCleanupInterval SharedBaseAddress " \
    "SharedSymbolTableBucketSize ShenandoahAdaptiveSampleFrequencyHz ShenandoahAdaptiveSampleSizeSeconds " \
    "ShenandoahAgingCyclePeriod ShenandoahAllocSpikeFactor ShenandoahAllocationThreshold ShenandoahCoalesceChance " \
    "ShenandoahControlIntervalAdjustPeriod ShenandoahControlIntervalMax ShenandoahControlIntervalMin " \
    "ShenandoahCriticalFreeThreshold ShenandoahDoNotIgnoreGrowthAfterYoungCycles ShenandoahEvacReserve " \
    "ShenandoahExpediteMixedThreshold ShenandoahExpeditePromotionsThreshold ShenandoahFullGCThreshold " \
    "ShenandoahGarbageThreshold ShenandoahGenerationalHumongousReserve ShenandoahGenerationalMaxTenuringAge " \
    "ShenandoahGenerationalMinTenuringAge ShenandoahGenerationalTenuringCohortPopulationThreshold " \
    "ShenandoahGuaranteedGCInterval ShenandoahGuaranteedOldGCInterval ShenandoahGuaranteedYoungGCInterval " \
    "ShenandoahHumongousThreshold ShenandoahIgnoreGarbageThreshold ShenandoahIgnoreOldGrowthBelowPercentage " \
    "ShenandoahImmediateThreshold ShenandoahInitFreeThreshold ShenandoahLearningSteps ShenandoahMarkLoopStride " \
    "ShenandoahMarkScanPrefetch ShenandoahMaxRegionSize ShenandoahMaxSATBBufferFlushes ShenandoahMaxYoungPercentage " \
    "ShenandoahMinFreeThreshold ShenandoahMinRegionSize ShenandoahMinYoungPercentage ShenandoahMinimumOldTimeMs " \
    "ShenandoahNoProgressThreshold ShenandoahOldCompactionReserve ShenandoahOldEvacRatioPercent " \
    "ShenandoahOldGarbageThreshold ShenandoahPacingCycleSlack ShenandoahPacingIdleSlack ShenandoahPacingMaxDelay " \
    "ShenandoahParallelRegionStride ShenandoahRegionSamplingRate ShenandoahRegionSize ShenandoahSATBBufferSize " \
    "ShenandoahTargetNumRegions ShenandoahUncommitDelay ShenandoahUnloadClassesFrequency ShenandoahVerifyLevel " \
    "SoftMaxHeapSize SoftRefLRUPolicyMSPerMB SpecTrapLimitExtraEntries StackRedPages StackReservedPages " \
    "StackShadowPages StackYellowPages StartAggressiveSweepingAt StressSeed StringDeduplicationAgeThreshold " \
    "StringDeduplicationCleanupDeadMinimum StringDeduplicationCleanupDeadPercent StringDeduplicationHashSeed " \
    "StringDeduplicationInitialTableSize StringTableSize SuperWordAutomaticAlignment " \
    "SuperWordStoreToLoadForwardingFailureDetection SurvivorPadding SurvivorRatio SymbolTableSize " \
    "TLABAllocationWeight TLABRefillWasteFraction TLABSize TLABWasteIncrement TLABWasteTargetPercent " \
    "TargetPLABWastePct TargetSurvivorRatio TenuredGenerationSizeIncrement TenuredGenerationSizeSupplement " \
    "TenuredGenerationSizeSupplementDecay ThreadPriorityPolicy ThreadStackSize ThresholdTolerance " \
    "Tier0BackedgeNotifyFreqLog Tier0Delay Tier0InvokeNotifyFreqLog Tier0ProfilingStartPercentage " \
    "Tier23InlineeNotifyFreqLog Tier2BackEdgeThreshold Tier2BackedgeNotifyFreqLog Tier2CompileThreshold " \
    "Tier2InvokeNotifyFreqLog Tier3BackEdgeThreshold Tier3BackedgeNotifyFreqLog Tier3CompileThreshold Tier3DelayOff " \
    "Tier3DelayOn Tier3InvocationThreshold Tier3InvokeNotifyFreqLog Tier3LoadFeedback Tier3MinInvocationThreshold " \
    "Tier4BackEdgeThreshold Tier4CompileThreshold Tier4InvocationThreshold Tier4LoadFeedback " \
    "Tier4MinInvocationThreshold TieredCompileTaskTimeout TieredOldPercentage TieredRateUpdateMaxTime " \
    "TieredRateUpdateMinTime TieredStopAtLevel TimerSlack TrackedInitializationLimit TrimNativeHeapInterval " \
    "TypeProfileArgsLimit TypeProfileLevel TypeProfileMajorReceiverPercent TypeProfileParmsLimit " \
    "TypeProfileSubTypeCheckCommonThreshold TypeProfileWidth UnguardOnExecutionViolation UseAVX " \
    "UseBootstrapCallInfo UseSSE UserThreadWaitAttemptsAtExit VMThreadPriority VMThreadStackSize " \
    "ValueMapInitialSize ValueMapMaxLoopSize ValueSearchLimit VerifyArchivedFields VerifyConstraintCasts " \
    "VerifyGCLevel VerifyGCStartAt WorkStealingHardSpins WorkStealingSleepMillis WorkStealingSpinToYieldRatio " \
    "WorkStealingYieldsBeforeSleep X86ICacheSync YoungGenerationSizeIncrement YoungGenerationSizeSupplement " \
    "YoungGenerationSizeSupplementDecay YoungPLABSize ZIndexDistributorStrategy ZMarkStackSpaceLimit ZOldGCThreads " \
    "ZStatisticsInterval ZTenuringThreshold ZUncommitDelay ZYoungGCThreads hashCode "

#define HOTSPOT_RETIRED " " \
    "AssertOnSuspendWaitFailure CreateMinidumpOnCrash DefaultMaxRAMFraction EnableWaitForParallelLoad " \
    "SuspendRetryCount SuspendRetryDelay TraceSuspendWaitFailures "

#define HOTSPOT_SWITCHES " " \
    "AOTAdapterCaching AOTCacheParallelRelocation AOTClassLinking AOTCompileEagerly AOTInvokeDynamicLinking " \
    "AOTPrintTrainingInfo AOTRecordTraining AOTReplayTraining AOTStubCaching AOTVerifyTrainingData " \
    "AbortVMOnAOTCodeFailure AbortVMOnCompilationFailure AbortVMOnSafepointTimeout AbortVMOnVMOperationTimeout " \
    "AdjustStackSizeForTLS AggressiveHeap AggressiveUnboxing AlignVector AllowArchivingWithJavaAgent " \
    "AllowParallelDefineClass AllowRedefinitionToAddDeleteMethods AllowUserSignalHandlers AllowVectorizeOnDemand " \
    "AlwaysActAsServerClassMachine AlwaysAtomicAccesses AlwaysCompileLoopMethods AlwaysLockClassLoader " \
    "AlwaysPreTouch AlwaysPreTouchStacks AlwaysRecordEvolDependencies AlwaysRestoreFPU AlwaysSafeConstructors " \
    "AlwaysTenure AutoCreateSharedArchive BackgroundCompilation BlockLayoutByFrequency BlockLayoutRotateLoops " \
    "BootstrapJVMCI BytecodeVerificationLocal BytecodeVerificationRemote C1OptimizeVirtualCallProfiling " \
    "C1ProfileBranches C1ProfileCalls C1ProfileCheckcasts C1ProfileInlinedCalls C1ProfileVirtualCalls " \
    "C1UpdateMethodData CICompilerCountPerCPU CIPrintCompileQueue CIPrintCompilerName CITime " \
    "CaptureBailoutInformation CheckIntrinsics CheckJNICalls ClassUnloading ClassUnloadingWithConcurrentMark " \
    "ClipInlining CompactStrings CompilerDirectivesIgnoreCompileCommands CompilerDirectivesPrint " \
    "CrashOnOutOfMemoryError CreateCoredumpOnCrash CriticalJNINatives DTraceAllocProbes DTraceMethodProbes " \
    "DTraceMonitorProbes DebugInlinedCalls DebugNonSafepoints DeferInitialCardMark DelayCompilerStubsGeneration " \
    "DeoptimizeNMethodBarriersALot DeoptimizeOnAllocationException DisableAttachMechanism DisableExplicitGC " \
    "DisablePrimordialThreadGuardPages DisplayVMOutput DisplayVMOutputToStderr DisplayVMOutputToStdout " \
    "DoEscapeAnalysis DoJVMTIVirtualThreadTransitions DoReserveCopyInSuperWord DontCompileHugeMethods DontYieldALot " \
    "DumpPerfMapAtExit DumpPrivateMappingsInCore DumpReplayDataOnError DumpSharedMappingsInCore DumpSharedSpaces " \
    "DuplicateBackedge DynamicDumpSharedSpaces DynamicallyResizeSystemDictionaries EagerJVMCI EagerXrunInit " \
    "EliminateAllocations EliminateAutoBox EliminateLocks EliminateNestedLocks EnableContended " \
    "EnableDynamicAgentLoading EnableJVMCI EnableJVMCIProduct EnableThreadSMRStatistics " \
    "EnableVectorAggressiveReboxing EnableVectorReboxing EnableVectorSupport EnableX86ECoreOpts EpsilonElasticTLAB " \
    "EpsilonElasticTLABDecay ErrorFileToStderr ErrorFileToStdout ErrorLogSecondaryErrorDetails EstimateArgEscape " \
    "ExecutingUnitTests ExitOnOutOfMemoryError ExpandSubTypeCheckAtParseTime ExplicitGCInvokesConcurrent " \
    "ExtendedDTraceProbes ExtensiveErrorReports FilterSpuriousWakeups FlightRecorder FoldStableValues " \
    "ForceTimeHighResolution ForceUnreachable G1EagerReclaimHumongousObjects " \
    "G1EagerReclaimHumongousObjectsWithStaleRefs G1PeriodicGCInvokesConcurrent G1UseAdaptiveConcRefinement " \
    "G1UseAdaptiveIHOP G1UseConcRefinement G1UsePreventiveGC G1UseReferencePrecleaning G1VerifyHeapRegionCodeRoots " \
    "G1VerifyRSetsDuringFullGC GCParallelVerificationEnabled HandshakeALot HeapDumpAfterFullGC HeapDumpBeforeFullGC " \
    "HeapDumpOnOutOfMemoryError IdealizeClearArrayNode IgnoreEmptyClassPaths IgnoreUnrecognizedVMOptions " \
    "ImplicitNullChecks IncrementalInline IncrementalInlineForceCleanup IncrementalInlineMH " \
    "IncrementalInlineVirtual InjectGCWorkerCreationFailure Inline InlineArrayCopy InlineClassNatives " \
    "InlineMathNatives InlineNIOCheckIndex InlineNatives InlineObjectCopy InlineObjectHash " \
    "InlineReflectionGetCallerClass InlineSecondarySupersTest InlineSynchronizedMethods InlineThreadNatives " \
    "InlineUnsafeOps IntelJccErratumMitigation JVMCICountersExcludeCompiler JVMCIPrintProperties " \
    "JavaMonitorsInStackTrace LibJVMCICompilerThreadHidden LoadExecStackDllInVMThread LogCompilation LogEvents " \
    "LogTouchedMethods LogVMOutput LoopMultiversioning LoopUnswitching ManagementServer MaxFDLimit MergeStores " \
    "MetaspaceGuardAllocations MetaspaceHandleDeallocations MethodFlushing NUMAStats NeverActAsServerClassMachine " \
    "NeverTenure OmitStackTraceInFastThrow OptimizeExpensiveOps OptimizeFill OptimizePtrCompare " \
    "OptimizeStringConcat OptimizeUnstableIf OptoBundling OptoRegScheduling OptoScheduling PSChunkLargeArrays " \
    "ParallelRefProcBalancingEnabled ParallelRefProcEnabled PartialPeelAtUnsignedTests PartialPeelLoop PauseAtExit " \
    "PauseAtStartup PerfAllowAtExitRegistration PerfBypassFileSystemCheck PerfDataSaveToFile PerfDisableSharedMem " \
    "PostLoopMultiversioning PreferContainerQuotaForCPUCount PreferInterpreterNativeStubs PreserveAllAnnotations " \
    "PreserveFramePointer PrintAdapterHandlers PrintAssembly PrintBiasedLockingStatistics PrintBootstrap " \
    "PrintClassHistogram PrintCodeCache PrintCodeCacheOnCompilation PrintCodeHeapAnalytics PrintCommandLineFlags " \
    "PrintCompilation PrintCompilation2 PrintCompilerMemoryStatisticsAtExit PrintConcurrentLocks " \
    "PrintExtendedThreadInfo PrintFlagsFinal PrintFlagsInitial PrintFlagsRanges PrintGC PrintGCDetails " \
    "PrintHeapAtSIGBREAK PrintInlining PrintInterpreter PrintIntrinsics PrintMemoryMapAtExit " \
    "PrintMetaspaceStatisticsAtExit PrintMethodData PrintMethodFlushingStatistics PrintMethodHandleStubs " \
    "PrintNMTStatistics PrintNMethods PrintNativeNMethods PrintOptoAssembly PrintPreciseBiasedLockingStatistics " \
    "PrintPreciseRTMLockingStatistics PrintSharedArchiveAndExit PrintSharedDictionary PrintSignatureHandlers " \
    "PrintStringTableStatistics PrintStubCode PrintTieredEvents PrintTouchedMethodsAtExit PrintVMInfoAtExit " \
    "PrintVMOptions PrintWarnings ProfileDynamicTypes ProfileExceptionHandlers ProfileInterpreter " \
    "RangeCheckElimination ReassociateInvariants RecordDynamicDumpInfo ReduceAllocationMerges ReduceBulkZeroing " \
    "ReduceFieldZeroing ReduceInitialCardMarks ReduceNumberOfCompilerThreads ReduceSignalUsage " \
    "RegisterFinalizersAtInit RelaxAccessControlCheck ReplayCompiles ReplayIgnoreInitErrors ReplayReduce " \
    "RequireSharedSpaces ResizePLAB ResizeTLAB RestoreMXCSROnJNICalls RestrictContended RestrictReservedStack " \
    "RewriteBytecodes RewriteFrequentPairs SafepointALot SafepointTimeout ScavengeBeforeFullGC SegmentedCodeCache " \
    "SerializeVMOutput ShenandoahAllocFailureALot ShenandoahAllowOldMarkingPreemption ShenandoahAlwaysClearSoftRefs " \
    "ShenandoahCASBarrier ShenandoahCardBarrier ShenandoahCloneBarrier ShenandoahDegeneratedGC " \
    "ShenandoahElasticTLAB ShenandoahEvacReserveOverflow ShenandoahGenerationalAdaptiveTenuring " \
    "ShenandoahGenerationalCensusAtEvac ShenandoahGenerationalCensusIgnoreOlderCohorts ShenandoahHumongousMoves " \
    "ShenandoahIUBarrier ShenandoahImplicitGCInvokesConcurrent ShenandoahLoadRefBarrier " \
    "ShenandoahLoopOptsAfterExpansion ShenandoahNMethodBarrier ShenandoahOOMDuringEvacALot ShenandoahPacing " \
    "ShenandoahRegionSampling ShenandoahSATBBarrier ShenandoahSelfFixing ShenandoahStackWatermarkBarrier " \
    "ShenandoahSuspendibleWorkers ShenandoahUncommit ShenandoahVerify ShowCarrierFrames " \
    "ShowCodeDetailsInExceptionMessages ShowHiddenFrames ShowMessageBoxOnError ShowRegistersOnAssert " \
    "ShrinkHeapInSteps SkipTier2IfPossible SpecialArraysEquals SpecialEncodeISOArray SpecialStringCompareTo " \
    "SpecialStringEquals SpecialStringIndexOf SplitIfBlocks StackTraceInThrowable StartAttachListener StressCCP " \
    "StressCodeAging StressGCM StressIGVN StressIncrementalInlining StressLCM StressLdcRewrite StressMacroExpansion " \
    "StressSecondarySupers StressUnstableIfTraps StringDeduplicationResizeALot SuperWordLoopUnrollAnalysis " \
    "SuperWordReductions SuppressFatalErrorMessage THPStackMitigation TLABStats ThreadPriorityVerbose " \
    "TieredCompilation TimeLinearScan TraceCompilerThreads TraceDeoptimization TraceSpilling TraceTypeProfile " \
    "TrapBasedNullChecks TrapBasedRangeChecks TrustFinalNonStaticFields UnlockDiagnosticVMOptions " \
    "UnlockExperimentalVMOptions UseAES UseAESCTRIntrinsics UseAESIntrinsics UseAPX " \
    "UseAdaptiveGenerationSizePolicyAtMajorCollection UseAdaptiveGenerationSizePolicyAtMinorCollection " \
    "UseAdaptiveNUMAChunkSizing UseAdaptiveSizeDecayMajorGCCost UseAdaptiveSizePolicy " \
    "UseAdaptiveSizePolicyFootprintGoal UseAdaptiveSizePolicyWithSystemGC UseAddressNop UseAdler32Intrinsics " \
    "UseBASE64Intrinsics UseBMI1Instructions UseBMI2Instructions UseBiasedLocking UseBimorphicInlining UseCLMUL " \
    "UseCMoveUnconditionally UseCRC32CIntrinsics UseCRC32Intrinsics UseChaCha20Intrinsics " \
    "UseCharacterCompareIntrinsics UseCodeAging UseCodeCacheFlushing UseCompactObjectHeaders UseCompiler " \
    "UseCompressedClassPointers UseCompressedOops UseCondCardMark UseContainerCpuShares UseContainerSupport " \
    "UseCopySignIntrinsic UseCountLeadingZerosInstruction UseCountTrailingZerosInstruction UseCountedLoopSafepoints " \
    "UseCounterDecay UseCpuAllocPath UseCriticalCompilerThreadPriority UseCriticalJavaThreadPriority " \
    "UseDilithiumIntrinsics UseDivMod UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads " \
    "UseEmptySlotsInSupers UseEpsilonGC UseFMA UseFPUForSpilling UseFastJNIAccessors UseFastStosb " \
    "UseFastUnorderedTimeStamps UseG1GC UseGCOverheadLimit UseGHASHIntrinsics UseGraalJIT UseHeavyMonitors " \
    "UseHugeTLBFS UseIncDec UseInlineCaches UseInlineDepthForSpeculativeTypes UseIntPolyIntrinsics UseInterpreter " \
    "UseJVMCICompiler UseJVMCINativeLibrary UseJumpTables UseKNLSetting UseKyberIntrinsics UseLargePages " \
    "UseLargePagesIndividualAllocation UseLibmIntrinsic UseLinuxPosixThreadCPUClocks UseLoopCounter " \
    "UseLoopInvariantCodeMotion UseLoopPredicate UseMD5Intrinsics UseMadvPopulateWrite UseMathExactIntrinsics " \
    "UseMaximumCompactionOnSystemGC UseMontgomeryMultiplyIntrinsic UseMontgomerySquareIntrinsic UseMulAddIntrinsic " \
    "UseMultiplyToLenIntrinsic UseNUMA UseNUMAInterleaving UseNewCode UseNewCode2 UseNewCode3 UseNewLongLShift " \
    "UseNotificationThread UseObjectMonitorTable UseOnStackReplacement UseOnlyInlinedBimorphic UseOprofile " \
    "UseOptoBiasInlining UsePSAdaptiveSurvivorSizePolicy UseParallelGC UsePerfData UsePoly1305Intrinsics " \
    "UsePopCountInstruction UseProfiledLoopPredicate UseRTMDeopt UseRTMForStackLocks UseRTMLocking " \
    "UseRTMXendForLockBusy UseSHA UseSHA1Intrinsics UseSHA256Intrinsics UseSHA3Intrinsics UseSHA512Intrinsics " \
    "UseSHM UseSSE42Intrinsics UseSecondarySupersCache UseSecondarySupersTable UseSerialGC UseSharedSpaces " \
    "UseShenandoahGC UseSignalChaining UseSignumIntrinsic UseSquareToLenIntrinsic UseStoreImmI16 " \
    "UseStoreStoreForCtor UseStringDeduplication UseSubwordForMaxVector UseSuperWord UseSwitchProfiling " \
    "UseSystemMemoryBarrier UseTLAB UseThreadPriorities UseThreadsLockThrottleLock UseTransparentHugePages " \
    "UseTypeProfile UseTypeSpeculation UseUnalignedAccesses UseUnalignedLoadStores UseVectorCmov " \
    "UseVectorMacroLogic UseVectorStubs UseVectorizedHashCodeIntrinsic UseVectorizedMismatchIntrinsic " \
    "UseVtableBasedCHA UseXMMForArrayCopy UseXMMForObjInit UseXmmI2D UseXmmI2F UseXmmLoadAndClearUpper " \
    "UseXmmRegToRegMoveAll UseZGC VMContinuations VerifyAdapterCalls VerifyAfterGC VerifyBeforeExit VerifyBeforeGC " \
    "VerifyBeforeIteration VerifyDuringGC VerifyDuringStartup VerifyMethodHandles VerifyObjectStartArray " \
    "VerifyReceiverTypes VerifyRememberedSets VerifySecondarySupers VerifySharedSpaces VerifyStringTableAtExit " \
    "WhiteBoxAPI ZBufferStoreBarriers ZCollectionIntervalOnly ZGenerational ZProactive " \
    "ZStressFastMediumPageAllocation ZStressRelocateInPlace ZUncommit ZUseMediumPageSizeRange ZVerifyForwarding " \
    "ZVerifyMarking ZVerifyObjects ZVerifyRemembered ZVerifyRoots ZVerifyViews ZeroTLAB "

#define HOTSPOT_TEXTS " " \
    "AOTCache AOTCacheOutput AOTConfiguration AOTMode AbortVMOnException AbortVMOnExceptionMessage AllocateHeapAt " \
    "ArchiveClassesAtExit CompilationMode CompileCommand CompileCommandFile CompileOnly CompilerDirectivesFile " \
    "ControlIntrinsic DisableIntrinsic DumpLoadedClassList ErrorFile ExtraSharedClassListFile FlightRecorderOptions " \
    "HeapDumpPath InlineDataFile JVMCILibDumpJNIConfig JVMCILibPath JVMCINativeLibraryErrorFile " \
    "LogClassLoadingCauseFor LogFile MallocLimit MetaspaceReclaimPolicy NativeMemoryTracking OnError " \
    "OnOutOfMemoryError PauseAtStartupFile PerfDataSaveFile PrintAssemblyOptions ReplayDataFile " \
    "SharedArchiveConfigFile SharedArchiveFile SharedClassListFile ShenandoahGCHeuristics ShenandoahGCMode " \
    "StartFlightRecording TraceJVMTI VerifyGCType VerifySubSet "
