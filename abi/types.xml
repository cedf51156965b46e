<abi-corpus version='2.1'>
<elf-variable-symbols>
<elf-symbol name='struct_peal_gpu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq_cqe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq_record' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq_sqe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq_waiter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='struct_pealq_wakeups' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_HABU_ADD' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_HABU_FADD' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_HABU_GET' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_HABU_INC' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_HABU_PUT' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol__my_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol__num_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_AMPoll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_ErrorDesc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_ErrorName' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_barrier' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_barrier_notify' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_barrier_result' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_barrier_try' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_barrier_wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_exit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_getMaxGlobalSegmentSize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_getMaxLocalSegmentSize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnet_set_waitmode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_checksum' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_cpu_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_fatalerror' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_flush_streams' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_format_number' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_getPhysMemSz' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_getenv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_getenv_int_withdefault' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_getenv_withdefault' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_getenv_yesno_withdefault' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_gethostname' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_gettimeofday_us' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_nsleep' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_parse_int' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_sched_yield' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_setenv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_tick_granularityus' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_tick_overheadus' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_ticks_now' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gasnett_unsetenv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_Create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_Destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_DBL' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_FLT' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_I32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_I64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_U32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNBI_U64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_DBL' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_FLT' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_I32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_I64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_U32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_OpNB_U64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_QueryCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_QueryDT' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_QueryFlags' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_QueryOps' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_QueryTM' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AD_SetCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_CancelReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_CancelReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_CancelRequestLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_CancelRequestMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_MaxReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_MaxReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_MaxRequestLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_MaxRequestMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_PrepareReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_PrepareReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_PrepareRequestLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_PrepareRequestMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_SrcDescAddr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_AM_SrcDescSize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Client_QueryCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Client_QueryFlags' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Client_QueryName' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Client_SetCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Coll_BarrierNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Coll_BroadcastNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Coll_ReduceToAllNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Coll_ReduceToOneNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QueryBoundSegmentNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QueryCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QueryClient' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QueryFlags' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QueryIndex' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_QuerySegment' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_RegisterHandlers' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_EP_SetCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_QueryLeaf' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_Test' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_TestAll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_TestSome' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_Wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_WaitAll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Event_WaitSome' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_HSL_Destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_HSL_Init' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_HSL_Lock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_HSL_Trylock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_HSL_Unlock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_NBI_BeginAccessRegion' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_NBI_EndAccessRegion' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_NBI_Test' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_NBI_Wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_GetBlocking' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_GetBlockingVal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_GetNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_GetNBI' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutBlocking' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutBlockingVal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutNB' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutNBI' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutNBIVal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_RMA_PutNBVal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_Attach' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QueryAddr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QueryBound' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QueryCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QueryClient' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QueryFlags' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_QuerySize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Segment_SetCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_GetVerboseErrors' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryHiddenAMConcurrencyLevel' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryHostInfo' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryJobRank' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryJobSize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryMaxThreads' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryMyPosition' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryNbrhdInfo' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_QueryProgressThreads' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_System_SetVerboseErrors' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_Create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_Destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_Pair' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QueryCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QueryClient' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QueryEP' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QueryFlags' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QueryRank' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_QuerySize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_SetCData' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_Split' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_TranslateJobrankToRank' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_TranslateRankToEP' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_TM_TranslateRankToJobrank' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Token_Info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Token_MaxReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_Token_MaxReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_CommitReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_CommitReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_CommitRequestLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_CommitRequestMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_ReplyLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_ReplyMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_ReplyShort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_RequestLong' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_RequestMedium' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_RequestShort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_init' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_wait_begin' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_gex_impl_wait_step' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_barrier' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_fop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_get_max_contexts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_get_num_contexts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_getv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_handle_to_pointer' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_init' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_local_reference' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_op' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_poll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_putv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_register_fop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_register_memory' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_register_op' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_set_num_contexts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_sizeof_item' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_stats' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_unregister_fop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_unregister_memory' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_habu_unregister_op' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_p_my_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_p_num_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_allgather' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_alloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_allreduce' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_array_register' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_array_unregister' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_atomic' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_barrier' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_broadcast' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_buffer_alloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_buffer_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_buffer_test' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_bulk_issue' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_completion_string' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_close' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_commit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_ended_orderly' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_open' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_receive' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_receive_in_place' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_release' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_reserve' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_route_of' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_connection_send' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_context_barrier' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_context_phase' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_context_poll' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_contexts_set' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_device_close' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_device_describe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_device_open' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_exchange' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_exchange_by_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_exclusive_scan' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_fetch' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_fetch_many' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_finalize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_flush' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_flush_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_gather_to' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_get' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_get_block' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_global_index' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_handler_register' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_handler_unregister' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_init' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_invoke' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_locate' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_address' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_close' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_commit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_drop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_fd' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_listen' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_receive' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_receive_in_place' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_reply' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_mailbox_reserve' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_clear' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_find' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_find_many' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_for_each' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_owner' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_size' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_top' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_update' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_map_update_many' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_my_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_n_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_progress' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_put' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_put_block' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_count' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_execute' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_flush' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_on_gpu' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_read' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_submit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_test' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_queue_write' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_region_atomic' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_region_get' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_region_put' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_region_register' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_region_unregister' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_reply' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_request_test' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_request_wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_result_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_scan' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_sort' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_status_string' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_stream_create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_stream_destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_stream_send' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_stream_send_many' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_typed_gather' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_typed_scatter' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_typed_scatter_value' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_typed_update' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_update' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_update_many' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_peal_version' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_pshfree' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_pshmalloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_pshmemalign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_pshrealloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_pstart_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shfree' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmalloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_addr_accessible' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_align' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoall32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoall64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoallmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoalls32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoalls64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_alltoallsmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_barrier' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_barrier_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_broadcast32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_broadcast64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_broadcastmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_calloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_clear_cache_inv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_clear_cache_line_inv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_clear_lock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_collect32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_collect64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_collectmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_create' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_fence' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get128_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get16_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get32_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get64_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get8_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_get_team' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_getmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_getmem_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibget128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibget16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibget32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibget64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibget8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibput128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibput16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibput32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibput64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_ibput8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iget128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iget16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iget32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iget64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iget8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iput128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iput16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iput32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iput64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_iput8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_pe_quiet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put128_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put128_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put128_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put16_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put16_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put16_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put32_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put32_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put32_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put64_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put64_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put64_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put8_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put8_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_put8_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_putmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_putmem_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_putmem_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_putmem_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_quiet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_session_start' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_session_stop' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_signal_add' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ctx_signal_set' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_fcollect32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_fcollect64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_fcollectmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_fence' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_finalize' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_free' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get128_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get16_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get32_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get64_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_get8_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_getmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_getmem_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_global_exit' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibget128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibget16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibget32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibget64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibget8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibput128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibput16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibput32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibput64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ibput8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iget128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iget16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iget32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iget64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iget8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_info_get_name' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_info_get_version' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_init' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_init_thread' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iput128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iput16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iput32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iput64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_iput8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_malloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_malloc_with_hints' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_my_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_n_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_pcontrol' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_pe_accessible' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_pe_quiet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_ptr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put128' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put128_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put128_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put128_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put16' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put16_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put16_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put16_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put32' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put32_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put32_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put32_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put64' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put64_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put64_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put64_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put8' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put8_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put8_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_put8_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_putmem' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_putmem_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_putmem_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_putmem_signal_nbi' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_query_initialized' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_query_thread' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_quiet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_realloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_set_cache_inv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_set_cache_line_inv' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_set_lock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_signal_add' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_signal_fetch' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_signal_set' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_signal_wait_until' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_sync' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_sync_all' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_create_ctx' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_destroy' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_get_config' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_my_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_n_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_ptr' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_split_2d' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_split_strided' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_sync' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_team_translate_pe' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_test_lock' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_udcflush' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_udcflush_line' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_wait' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmem_wait_until' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemalign' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_init_thread' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_local_npes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_long_add_nb' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_long_fadd_nb' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_put64_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_put64_signal_nb' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_putmem_signal' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_thread_quiet' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shmemx_thread_register' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_shrealloc' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='symbol_start_pes' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gasnet_seginfo_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_AM_Entry_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_EP_Location_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_HSL_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_Memvec_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_ProgressThreadInfo_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_RankInfo_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_Token_Info_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_gex_impl_call' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_array_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_async' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_buffer' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_bulk' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_call' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_cause' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_command' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_completion' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_connection_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_connection_route' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_controller' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_device_info' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_device_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_distribution' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_items' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_key' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_mailbox_event' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_mailbox_event_kind' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_mailbox_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_map_entry' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_map_op' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_map_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_op' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_opcode' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_operand_layout' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_place' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_queue_counts' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_queue_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_queue_request' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_result' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_status' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_stream_options' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_type' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_peal_typed_value' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_shmem_ctx_session_config_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='type_shmem_team_config_t' size='8' type='object-type' is-defined='yes'/>
<elf-symbol name='union_pealq_slot' size='8' type='object-type' is-defined='yes'/>
</elf-variable-symbols>
<abi-instr address-size='64' path='probe.c' language='LANG_C99'>
<type-decl name='bool' size-in-bits='8' id='c894953d'/>
<type-decl name='char' size-in-bits='8' id='a84c031d'/>
<type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
<enum-decl name='peal_cause' id='4288ed4e'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_CAUSE_NONE' value='0'/>
<enumerator name='PEAL_CAUSE_SILENT' value='1'/>
<enumerator name='PEAL_CAUSE_FAILED' value='2'/>
<enumerator name='PEAL_CAUSE_GONE' value='3'/>
<enumerator name='PEAL_CAUSE_UNSENT' value='4'/>
<enumerator name='PEAL_CAUSE_UNENDED' value='5'/>
</enum-decl>
<enum-decl name='peal_connection_route' id='0da2c79d'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_CONNECTION_SHARED_MEMORY' value='0'/>
<enumerator name='PEAL_CONNECTION_RDMA' value='1'/>
<enumerator name='PEAL_CONNECTION_MESSAGES' value='2'/>
</enum-decl>
<enum-decl name='peal_controller' id='50cee56b'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_CONTROLLER_FILE' value='0'/>
<enumerator name='PEAL_CONTROLLER_NVME' value='1'/>
<enumerator name='PEAL_CONTROLLER_NULL' value='2'/>
</enum-decl>
<enum-decl name='peal_distribution' id='4aaa2f31'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_BLOCK' value='0'/>
<enumerator name='PEAL_CYCLIC' value='1'/>
</enum-decl>
<enum-decl name='peal_mailbox_event_kind' id='cd6fe1e9'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_MAILBOX_MESSAGE' value='0'/>
<enumerator name='PEAL_MAILBOX_JOINED' value='1'/>
<enumerator name='PEAL_MAILBOX_LEFT' value='2'/>
</enum-decl>
<enum-decl name='peal_map_op' id='e1c6a69f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_MAP_PUT' value='0'/>
<enumerator name='PEAL_MAP_ADD' value='2'/>
<enumerator name='PEAL_MAP_INC' value='3'/>
<enumerator name='PEAL_MAP_MIN' value='7'/>
<enumerator name='PEAL_MAP_MAX' value='8'/>
<enumerator name='PEAL_MAP_PUT_IF_ABSENT' value='16'/>
<enumerator name='PEAL_MAP_COMBINE' value='17'/>
<enumerator name='PEAL_MAP_ERASE' value='18'/>
</enum-decl>
<enum-decl name='peal_op' id='b2ea9f88'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_PUT' value='0'/>
<enumerator name='PEAL_GET' value='1'/>
<enumerator name='PEAL_ADD' value='2'/>
<enumerator name='PEAL_INC' value='3'/>
<enumerator name='PEAL_AND' value='4'/>
<enumerator name='PEAL_OR' value='5'/>
<enumerator name='PEAL_XOR' value='6'/>
<enumerator name='PEAL_MIN' value='7'/>
<enumerator name='PEAL_MAX' value='8'/>
<enumerator name='PEAL_SWAP' value='9'/>
<enumerator name='PEAL_COMPARE_SWAP' value='10'/>
</enum-decl>
<enum-decl name='peal_opcode' id='23dff9cd'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_COMMAND_FLUSH' value='0'/>
<enumerator name='PEAL_COMMAND_WRITE' value='1'/>
<enumerator name='PEAL_COMMAND_READ' value='2'/>
</enum-decl>
<enum-decl name='peal_operand_layout' id='63fc934f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_PER_INDEX' value='0'/>
<enumerator name='PEAL_PER_CALL' value='1'/>
<enumerator name='PEAL_PER_ROW' value='2'/>
</enum-decl>
<enum-decl name='peal_status' id='fc415421'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_OK' value='0'/>
<enumerator name='PEAL_PENDING' value='1'/>
<enumerator name='PEAL_ERR_ARGUMENT' value='-1'/>
<enumerator name='PEAL_ERR_PE' value='-2'/>
<enumerator name='PEAL_ERR_ADDRESS' value='-3'/>
<enumerator name='PEAL_ERR_ALIGNMENT' value='-4'/>
<enumerator name='PEAL_ERR_RANGE' value='-5'/>
<enumerator name='PEAL_ERR_OVERFLOW' value='-6'/>
<enumerator name='PEAL_ERR_HANDLE' value='-7'/>
<enumerator name='PEAL_ERR_STATE' value='-8'/>
<enumerator name='PEAL_ERR_MEMORY' value='-9'/>
<enumerator name='PEAL_ERR_LIMIT' value='-10'/>
<enumerator name='PEAL_ERR_SETTING' value='-11'/>
<enumerator name='PEAL_ERR_TIMEOUT' value='-12'/>
<enumerator name='PEAL_ERR_SYSTEM' value='-13'/>
<enumerator name='PEAL_ERR_GONE' value='-14'/>
<enumerator name='PEAL_ERR_IN_USE' value='-15'/>
<enumerator name='PEAL_ERR_FULL' value='-16'/>
<enumerator name='PEAL_ERR_DENIED' value='-17'/>
<enumerator name='PEAL_ERR_PROTOCOL' value='-18'/>
<enumerator name='PEAL_ERR_DEVICE' value='-19'/>
<enumerator name='PEAL_ERR_UNSUPPORTED' value='-20'/>
</enum-decl>
<enum-decl name='peal_type' id='79e1928f'>
<underlying-type type-id='9cac1fee'/>
<enumerator name='PEAL_BYTES' value='0'/>
<enumerator name='PEAL_INT32' value='1'/>
<enumerator name='PEAL_UINT32' value='2'/>
<enumerator name='PEAL_INT64' value='3'/>
<enumerator name='PEAL_UINT64' value='4'/>
<enumerator name='PEAL_DOUBLE' value='5'/>
<enumerator name='PEAL_FLOAT' value='6'/>
</enum-decl>
<type-decl name='float' size-in-bits='32' id='a6c45d85'/>
<type-decl name='int' size-in-bits='32' id='95e97e5e'/>
<type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
<type-decl name='pealq_atomic32' size-in-bits='32' id='794502bf'/>
<type-decl name='pealq_atomic64' size-in-bits='64' id='81384364'/>
<array-type-def dimensions='1' type-id='16c52159' size-in-bits='512' id='ea0f3589'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<array-type-def dimensions='1' type-id='edcd59b0' size-in-bits='4096' id='49bb331a'>
<subrange length='64' type-id='f0981eeb' id='b10be967'/>
</array-type-def>
<type-decl name='pealq_register' size-in-bits='32' id='d629725e'/>
<class-decl name='gasnet_seginfo_t' size-in-bits='128' is-struct='yes' naming-typedef-id='990e1c51' id='65d7e6dc'>
<data-member layout-offset-in-bits='0'>
<var-decl name='addr' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='e475ab95'/>
</data-member>
</class-decl>
<class-decl name='gex_AM_Entry_t' size-in-bits='320' is-struct='yes' naming-typedef-id='67acf46f' id='7a8283b6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_index' type-id='1cafd247'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='gex_fnptr' type-id='45e3cacf'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='gex_flags' type-id='fa486a7b'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='gex_nargs' type-id='f0981eec'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='gex_cdata' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='gex_name' type-id='80f4b756'/>
</data-member>
</class-decl>
<class-decl name='gex_EP_Location_t' size-in-bits='64' is-struct='yes' naming-typedef-id='82210969' id='d40cfc02'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_rank' type-id='3b2750f0'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='gex_ep_index' type-id='4648fe2c'/>
</data-member>
</class-decl>
<class-decl name='gex_HSL_t' size-in-bits='128' is-struct='yes' naming-typedef-id='cf8d21ef' id='74be8e70'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_impl_words' type-id='24ae0315'/>
</data-member>
</class-decl>
<class-decl name='gex_Memvec_t' size-in-bits='128' is-struct='yes' naming-typedef-id='1a342b43' id='ad3d7e26'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_addr' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='gex_len' type-id='b59d7dce'/>
</data-member>
</class-decl>
<class-decl name='gex_ProgressThreadInfo_t' size-in-bits='256' is-struct='yes' naming-typedef-id='f0d9193d' id='3136ff40'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_device_list' type-id='80f4b756'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='gex_thread_roles' type-id='f0981eec'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='gex_progress_fn' type-id='5ad9edb6'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='gex_progress_arg' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='gex_Token_Info_t' size-in-bits='256' is-struct='yes' naming-typedef-id='140a17d4' id='22d03631'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_srcrank' type-id='3b2750f0'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='gex_ep' type-id='5a2fc157'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='gex_entry' type-id='7a1b594f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='gex_is_req' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='gex_is_long' type-id='95e97e5e'/>
</data-member>
</class-decl>
<class-decl name='gex_impl_call' size-in-bits='128' is-struct='yes' naming-typedef-id='f0f8d89c' id='59ae5cef'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_flags' type-id='fa486a7b'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='gex_handler' type-id='1cafd247'/>
</data-member>
<data-member layout-offset-in-bits='40'>
<var-decl name='gex_count' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='gex_args' type-id='b32d8d67'/>
</data-member>
</class-decl>
<class-decl name='gex_impl_rank_info' size-in-bits='32' is-struct='yes' id='b1fc44f6'>
<data-member layout-offset-in-bits='0'>
<var-decl name='gex_jobrank' type-id='3b2750f0'/>
</data-member>
</class-decl>
<class-decl name='peal_array_options' size-in-bits='192' is-struct='yes' id='7a0b4124'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='distribution' type-id='87af31ad'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='item_size' type-id='b59d7dce'/>
</data-member>
</class-decl>
<class-decl name='peal_async' size-in-bits='256' is-struct='yes' id='ce89a7e0'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='request' type-id='f5f9726d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='callback' type-id='a9e61f66'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='user' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='peal_buffer' size-in-bits='384' is-struct='yes' id='30fbe476'>
<data-member layout-offset-in-bits='0'>
<var-decl name='data' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='opaque' type-id='85c64d26'/>
</data-member>
</class-decl>
<class-decl name='peal_bulk' size-in-bits='576' is-struct='yes' id='a9798938'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='indices' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='operands' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='row_starts' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='results' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='index_type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='416'>
<var-decl name='row_start_type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='operand_type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='480'>
<var-decl name='result_type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='operand_layout' type-id='b7222f13'/>
</data-member>
<data-member layout-offset-in-bits='544'>
<var-decl name='op' type-id='963af40c'/>
</data-member>
</class-decl>
<class-decl name='peal_call' size-in-bits='576' is-struct='yes' id='8c22c55c'>
<data-member layout-offset-in-bits='0'>
<var-decl name='context' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='target' type-id='5fe061ea'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='element' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='payload' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='payload_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='reply' type-id='5fe061ea'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='user' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='peal_command' size-in-bits='512' is-struct='yes' id='ba4573f5'>
<data-member layout-offset-in-bits='0'>
<var-decl name='opcode' type-id='9df5a369'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='offset' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='buffer' type-id='e9d16de9'/>
</data-member>
</class-decl>
<class-decl name='peal_completion' size-in-bits='96' is-struct='yes' id='6b43bad2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='status' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='result' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='cause' type-id='c2e7c152'/>
</data-member>
</class-decl>
<class-decl name='peal_connection_options' size-in-bits='256' is-struct='yes' id='4527dd71'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='spin_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='linger_ns' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='peal_device_info' size-in-bits='320' is-struct='yes' id='db31788f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='capacity' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='block_size' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='max_transfer' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='max_depth' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='max_queues' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
</class-decl>
<class-decl name='peal_device_options' size-in-bits='256' is-struct='yes' id='451d596f'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='controller' type-id='356b0cff'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='gpu' type-id='5c6fbcdb'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='gpu_ordinal' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='namespace_id' type-id='8f92235e'/>
</data-member>
</class-decl>
<class-decl name='peal_gpu' size-in-bits='448' is-struct='yes' id='bddbc102'>
<data-member layout-offset-in-bits='0'>
<var-decl name='version' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='pin' type-id='0e138ec5'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='unpin' type-id='f1eb0faf'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='allocate' type-id='c1e7aca1'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='release' type-id='f1eb0faf'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='copy' type-id='7fbb2c37'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='synchronize' type-id='eecade95'/>
</data-member>
</class-decl>
<class-decl name='peal_items' size-in-bits='320' is-struct='yes' id='6d6a3320'>
<data-member layout-offset-in-bits='0'>
<var-decl name='context' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='stream' type-id='82ffe47b'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='items' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='offsets' type-id='a6798dcc'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='user' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='peal_key' size-in-bits='384' is-struct='yes' id='0be88f0b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='opaque' type-id='81cc5708'/>
</data-member>
</class-decl>
<class-decl name='peal_mailbox_event' size-in-bits='384' is-struct='yes' id='0996cc3b'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='eedc0cc5'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='reason' type-id='1a6b1ea5'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='client' type-id='d7684ddd'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='slot' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='user' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='data' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='orderly' type-id='95e97e5e'/>
</data-member>
</class-decl>
<class-decl name='peal_mailbox_options' size-in-bits='320' is-struct='yes' id='14719839'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='max_clients' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='max_message' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='spin_ns' type-id='9da381c4'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='linger_ns' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='peal_map_entry' size-in-bits='192' is-struct='yes' id='7a7e6e81'>
<data-member layout-offset-in-bits='0'>
<var-decl name='key' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='key_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='peal_map_options' size-in-bits='448' is-struct='yes' id='e9c72913'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='key_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='value_type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='expected' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='combine' type-id='58c2ecf2'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='user' type-id='eaa32e2f'/>
</data-member>
</class-decl>
<class-decl name='peal_place' size-in-bits='128' is-struct='yes' id='5914c8b7'>
<data-member layout-offset-in-bits='0'>
<var-decl name='array' type-id='1b03f988'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='pe' type-id='95e97e5e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='index' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='peal_queue_counts' size-in-bits='320' is-struct='yes' id='96af67f8'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='commands' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='doorbells' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='completions' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='strays' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='peal_queue_options' size-in-bits='192' is-struct='yes' id='469157fa'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='depth' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='flags' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='timeout_ns' type-id='9da381c4'/>
</data-member>
</class-decl>
<class-decl name='peal_queue_request' size-in-bits='256' is-struct='yes' id='ec833a1d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='opaque' type-id='85c64d26'/>
</data-member>
</class-decl>
<class-decl name='peal_result' size-in-bits='256' is-struct='yes' id='5466d545'>
<data-member layout-offset-in-bits='0'>
<var-decl name='count' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='items' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='values' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='counts' type-id='78c01427'/>
</data-member>
</class-decl>
<class-decl name='peal_stream_options' size-in-bits='320' is-struct='yes' id='7a543679'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='item_size' type-id='b59d7dce'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='handler' type-id='dcae5058'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='user' type-id='eaa32e2f'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='concurrent' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='peal_typed_value' size-in-bits='128' is-struct='yes' id='748a9f42'>
<data-member layout-offset-in-bits='0'>
<var-decl name='type' type-id='64a12eeb'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='as' type-id='ac5ab595'/>
</data-member>
</class-decl>
<class-decl name='pealq' size-in-bits='2048' is-struct='yes' id='1165a36e'>
<data-member layout-offset-in-bits='0'>
<var-decl name='version' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='abandoned' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='sq' type-id='8ae41157'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='cq' type-id='093edab0'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='tail_doorbell' type-id='973f2c9c'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='head_doorbell' type-id='973f2c9c'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='controller_status' type-id='973f2c9c'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='lists' type-id='5d6479ae'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='lists_bus' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='sequences' type-id='7ca3108f'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='vacant' type-id='7ca3108f'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='records' type-id='edcd59b0'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='device' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='timeout_ns' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='depth' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='864'>
<var-decl name='slots' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='namespace_id' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='928'>
<var-decl name='max_transfer' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='list_length' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='992'>
<var-decl name='block_shift' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='1000'>
<var-decl name='writable' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='1008'>
<var-decl name='warp_tickets' type-id='c894953d'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='tickets' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='1056'>
<var-decl name='tail_combining' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='tail' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='commands' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='doorbells' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='1536'>
<var-decl name='head_combining' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='1568'>
<var-decl name='head' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='1600'>
<var-decl name='completions' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='1664'>
<var-decl name='head_doorbells' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='1728'>
<var-decl name='strays' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='1792'>
<var-decl name='late_failures' type-id='81384364'/>
</data-member>
</class-decl>
<class-decl name='pealq_cqe' size-in-bits='128' is-struct='yes' id='90523fb2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='result' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='reserved' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='submission_head' type-id='149c6638'/>
</data-member>
<data-member layout-offset-in-bits='80'>
<var-decl name='queue_id' type-id='149c6638'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='last' type-id='d629725e'/>
</data-member>
</class-decl>
<class-decl name='pealq_quarter' size-in-bits='128' is-struct='yes' id='16c52159'>
<data-member layout-offset-in-bits='0'>
<var-decl name='low' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='high' type-id='9c313c2d'/>
</data-member>
</class-decl>
<class-decl name='pealq_record' size-in-bits='512' is-struct='yes' id='51f851b2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='state' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='ticket' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='status' type-id='794502bf'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='result' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='begin' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='end' type-id='81384364'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='action' type-id='81384364'/>
</data-member>
</class-decl>
<class-decl name='pealq_sqe' size-in-bits='512' is-struct='yes' id='7dcff1c2'>
<data-member layout-offset-in-bits='0'>
<var-decl name='opcode' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='8'>
<var-decl name='flags' type-id='b96825af'/>
</data-member>
<data-member layout-offset-in-bits='16'>
<var-decl name='id' type-id='149c6638'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='namespace_id' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='reserved' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='metadata' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='prp1' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='prp2' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='words' type-id='33718f81'/>
</data-member>
</class-decl>
<class-decl name='pealq_waiter' size-in-bits='256' is-struct='yes' id='f17b0a8d'>
<data-member layout-offset-in-bits='0'>
<var-decl name='since' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='now' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='deadline' type-id='9c313c2d'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='steps' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='extended' type-id='c894953d'/>
</data-member>
</class-decl>
<class-decl name='pealq_wakeups' size-in-bits='4160' is-struct='yes' id='39a55cef'>
<data-member layout-offset-in-bits='0'>
<var-decl name='count' type-id='8f92235e'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='records' type-id='49bb331a'/>
</data-member>
</class-decl>
<class-decl name='shmem_ctx_session_config_t' size-in-bits='64' is-struct='yes' naming-typedef-id='7bdde37f' id='a3f8023a'>
<data-member layout-offset-in-bits='0'>
<var-decl name='total_ops' type-id='b59d7dce'/>
</data-member>
</class-decl>
<class-decl name='shmem_team_config_t' size-in-bits='32' is-struct='yes' naming-typedef-id='6bc1be94' id='754944e3'>
<data-member layout-offset-in-bits='0'>
<var-decl name='num_contexts' type-id='95e97e5e'/>
</data-member>
</class-decl>
<typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
<typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
<typedef-decl name='__uint16_t' type-id='f0981eed' id='253c2d2a'/>
<typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
<typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
<typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
<typedef-decl name='gasnet_seginfo_t' type-id='65d7e6dc' id='990e1c51'/>
<typedef-decl name='gasnett_tick_t' type-id='9c313c2d' id='da7a0bbf'/>
<typedef-decl name='gex_AD_t' type-id='1eac4bd3' id='46d59f5f'/>
<typedef-decl name='gex_AM_Arg_t' type-id='3ff5601b' id='6a7aaae7'/>
<typedef-decl name='gex_AM_Entry_t' type-id='7a8283b6' id='67acf46f'/>
<typedef-decl name='gex_AM_Fn_t' type-id='615b0780' id='45e3cacf'/>
<typedef-decl name='gex_AM_Index_t' type-id='b96825af' id='1cafd247'/>
<typedef-decl name='gex_AM_SrcDesc_t' type-id='c47f1034' id='2c2283a4'/>
<typedef-decl name='gex_Addr_t' type-id='eaa32e2f' id='b475887d'/>
<typedef-decl name='gex_Client_t' type-id='0bd7fa46' id='770ecd49'/>
<typedef-decl name='gex_Coll_ReduceFn_t' type-id='e4e2dce4' id='89f7b83d'/>
<typedef-decl name='gex_DT_t' type-id='8f92235e' id='b4bc73d2'/>
<typedef-decl name='gex_EC_t' type-id='8f92235e' id='d3ad31ee'/>
<typedef-decl name='gex_EP_Index_t' type-id='149c6638' id='4648fe2c'/>
<typedef-decl name='gex_EP_Location_t' type-id='d40cfc02' id='82210969'/>
<typedef-decl name='gex_EP_t' type-id='0626a7c0' id='5a2fc157'/>
<typedef-decl name='gex_Event_t' type-id='0ae5907d' id='73dad300'/>
<typedef-decl name='gex_Flags_t' type-id='8f92235e' id='fa486a7b'/>
<typedef-decl name='gex_HSL_t' type-id='74be8e70' id='cf8d21ef'/>
<typedef-decl name='gex_Memvec_t' type-id='ad3d7e26' id='1a342b43'/>
<typedef-decl name='gex_OP_t' type-id='8f92235e' id='638017dd'/>
<typedef-decl name='gex_ProgressThreadInfo_t' type-id='3136ff40' id='f0d9193d'/>
<typedef-decl name='gex_RMA_Value_t' type-id='9c313c2d' id='2af8253a'/>
<typedef-decl name='gex_RankInfo_t' type-id='82bd14c3' id='50dc0ab4'/>
<typedef-decl name='gex_Rank_t' type-id='8f92235e' id='3b2750f0'/>
<typedef-decl name='gex_Segment_t' type-id='fabf8b16' id='b8d17ad9'/>
<typedef-decl name='gex_TI_t' type-id='f0981eec' id='74035ae1'/>
<typedef-decl name='gex_TM_t' type-id='9436a554' id='b005ac45'/>
<typedef-decl name='gex_Token_Info_t' type-id='22d03631' id='140a17d4'/>
<typedef-decl name='gex_Token_t' type-id='1f71afc2' id='d404a3c5'/>
<typedef-decl name='gex_impl_call' type-id='59ae5cef' id='f0f8d89c'/>
<typedef-decl name='habu_mem_t' type-id='002ac4a6' id='ce2fcfcb'/>
<typedef-decl name='habu_op_t' type-id='002ac4a6' id='c96d0bb7'/>
<typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
<typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
<typedef-decl name='peal_array' type-id='8f92235e' id='1b03f988'/>
<typedef-decl name='peal_array_options' type-id='7a0b4124' id='1c67fb15'/>
<typedef-decl name='peal_async' type-id='ce89a7e0' id='9b484b35'/>
<typedef-decl name='peal_buffer' type-id='30fbe476' id='e9d16de9'/>
<typedef-decl name='peal_bulk' type-id='a9798938' id='7a4ac273'/>
<typedef-decl name='peal_call' type-id='8c22c55c' id='7492b623'/>
<typedef-decl name='peal_cause' type-id='4288ed4e' id='c2e7c152'/>
<typedef-decl name='peal_command' type-id='ba4573f5' id='91c1af20'/>
<typedef-decl name='peal_completion' type-id='6b43bad2' id='26bd49bd'/>
<typedef-decl name='peal_connection' type-id='0db10f0c' id='ed9bc883'/>
<typedef-decl name='peal_connection_options' type-id='4527dd71' id='ecb4ff0a'/>
<typedef-decl name='peal_connection_route' type-id='0da2c79d' id='94fc36f9'/>
<typedef-decl name='peal_controller' type-id='50cee56b' id='356b0cff'/>
<typedef-decl name='peal_device' type-id='84b3fc36' id='de875ab9'/>
<typedef-decl name='peal_device_info' type-id='db31788f' id='0b9f580a'/>
<typedef-decl name='peal_device_options' type-id='451d596f' id='07f2cd9c'/>
<typedef-decl name='peal_distribution' type-id='4aaa2f31' id='87af31ad'/>
<typedef-decl name='peal_gpu' type-id='bddbc102' id='8137da63'/>
<typedef-decl name='peal_gpu_queue' type-id='589c058e' id='666baf1b'/>
<typedef-decl name='peal_handler' type-id='8f92235e' id='7d581fe5'/>
<typedef-decl name='peal_items' type-id='6d6a3320' id='3746fe25'/>
<typedef-decl name='peal_key' type-id='0be88f0b' id='4329928a'/>
<typedef-decl name='peal_mailbox' type-id='573ddda4' id='d7008ab5'/>
<typedef-decl name='peal_mailbox_client' type-id='9c313c2d' id='d7684ddd'/>
<typedef-decl name='peal_mailbox_event' type-id='0996cc3b' id='d121abca'/>
<typedef-decl name='peal_mailbox_event_kind' type-id='cd6fe1e9' id='eedc0cc5'/>
<typedef-decl name='peal_mailbox_options' type-id='14719839' id='1aef9010'/>
<typedef-decl name='peal_map' type-id='8f92235e' id='be269e43'/>
<typedef-decl name='peal_map_entry' type-id='7a7e6e81' id='83f495b8'/>
<typedef-decl name='peal_map_op' type-id='e1c6a69f' id='06057203'/>
<typedef-decl name='peal_map_options' type-id='e9c72913' id='021067ca'/>
<typedef-decl name='peal_op' type-id='b2ea9f88' id='963af40c'/>
<typedef-decl name='peal_opcode' type-id='23dff9cd' id='9df5a369'/>
<typedef-decl name='peal_operand_layout' type-id='63fc934f' id='b7222f13'/>
<typedef-decl name='peal_place' type-id='5914c8b7' id='5fe061ea'/>
<typedef-decl name='peal_queue' type-id='38bc5973' id='7456cc32'/>
<typedef-decl name='peal_queue_counts' type-id='96af67f8' id='06635967'/>
<typedef-decl name='peal_queue_options' type-id='469157fa' id='2c5d47e3'/>
<typedef-decl name='peal_queue_request' type-id='ec833a1d' id='b7a9c5e8'/>
<typedef-decl name='peal_request' type-id='3675eca5' id='29df468c'/>
<typedef-decl name='peal_result' type-id='5466d545' id='7cb73bfa'/>
<typedef-decl name='peal_status' type-id='fc415421' id='1a6b1ea5'/>
<typedef-decl name='peal_stream' type-id='8f92235e' id='82ffe47b'/>
<typedef-decl name='peal_stream_options' type-id='7a543679' id='7e06c472'/>
<typedef-decl name='peal_type' type-id='79e1928f' id='64a12eeb'/>
<typedef-decl name='peal_typed_value' type-id='748a9f42' id='3a9ca287'/>
<typedef-decl name='ptrdiff_t' type-id='95e97e5f' id='fc84bffe'/>
<typedef-decl name='shmem_ctx_session_config_t' type-id='a3f8023a' id='7bdde37f'/>
<typedef-decl name='shmem_ctx_t' type-id='8f042100' id='c944ad99'/>
<typedef-decl name='shmem_team_config_t' type-id='754944e3' id='6bc1be94'/>
<typedef-decl name='shmem_team_t' type-id='1563efde' id='48f95183'/>
<typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
<typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
<typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
<typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
<typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
<typedef-decl name='uintptr_t' type-id='f0981eeb' id='e475ab95'/>
<array-type-def dimensions='1' type-id='8f92235e' size-in-bits='192' id='33718f81'>
<subrange length='6' type-id='f0981eeb' id='52fa524b'/>
</array-type-def>
<array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
<subrange length='4' type-id='f0981eeb' id='16fe7105'/>
</array-type-def>
<array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='384' id='81cc5708'>
<subrange length='6' type-id='f0981eeb' id='52fa524b'/>
</array-type-def>
<union-decl name='pealq_slot' size-in-bits='512' id='dced47f2'>
<data-member>
<var-decl name='sqe' type-id='7dcff1c2'/>
</data-member>
<data-member>
<var-decl name='quarters' type-id='ea0f3589'/>
</data-member>
</union-decl>
<union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' id='ac5ab595'>
<data-member>
<var-decl name='peal_integer' type-id='9c313c2d'/>
</data-member>
<data-member>
<var-decl name='peal_real' type-id='a0eb0f08'/>
</data-member>
</union-decl>
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
<type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
<type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
<type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
<type-decl name='unsigned short int' size-in-bits='16' id='f0981eed'/>
<array-type-def dimensions='1' type-id='eaa32e2f' size-in-bits='128' id='24ae0315'>
<subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
</array-type-def>
<pointer-type-def type-id='650ab529' size-in-bits='64' id='eecade95'/>
<pointer-type-def type-id='2bfbe34b' size-in-bits='64' id='7fbb2c37'/>
<pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
<pointer-type-def type-id='1258b361' size-in-bits='64' id='73d960c5'/>
<pointer-type-def type-id='9abd55fa' size-in-bits='64' id='11c9911c'/>
<pointer-type-def type-id='c300d81a' size-in-bits='64' id='ea09a7b4'/>
<qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
<pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
<pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
<pointer-type-def type-id='cbf36b65' size-in-bits='64' id='19375801'/>
<pointer-type-def type-id='e56da5a7' size-in-bits='64' id='273468a3'/>
<pointer-type-def type-id='cacf0f16' size-in-bits='64' id='36b5e028'/>
<pointer-type-def type-id='a47befe8' size-in-bits='64' id='671a9912'/>
<pointer-type-def type-id='7e335d09' size-in-bits='64' id='d637b725'/>
<qualified-type-def type-id='6a7aaae7' const='yes' id='13e7f977'/>
<pointer-type-def type-id='13e7f977' size-in-bits='64' id='b32d8d67'/>
<qualified-type-def type-id='67acf46f' const='yes' id='f96c0eff'/>
<pointer-type-def type-id='f96c0eff' size-in-bits='64' id='7a1b594f'/>
<qualified-type-def type-id='73dad300' const='yes' id='71b1e3b0'/>
<pointer-type-def type-id='71b1e3b0' size-in-bits='64' id='95094b6e'/>
<qualified-type-def type-id='f0d9193d' const='yes' id='be83dded'/>
<pointer-type-def type-id='be83dded' size-in-bits='64' id='b0962045'/>
<pointer-type-def type-id='b0962045' size-in-bits='64' id='6b550ebd'/>
<qualified-type-def type-id='b1fc44f6' const='yes' id='82bd14c3'/>
<qualified-type-def type-id='95e97e5e' const='yes' id='2448a865'/>
<pointer-type-def type-id='2448a865' size-in-bits='64' id='6d60f45d'/>
<qualified-type-def type-id='1c67fb15' const='yes' id='827deec5'/>
<pointer-type-def type-id='827deec5' size-in-bits='64' id='5b3f223d'/>
<qualified-type-def type-id='9b484b35' const='yes' id='fe8bbac5'/>
<pointer-type-def type-id='fe8bbac5' size-in-bits='64' id='a4f7463d'/>
<qualified-type-def type-id='7a4ac273' const='yes' id='89d011c3'/>
<pointer-type-def type-id='89d011c3' size-in-bits='64' id='db8c31cb'/>
<qualified-type-def type-id='7492b623' const='yes' id='a6a3cb53'/>
<pointer-type-def type-id='a6a3cb53' size-in-bits='64' id='ccd94f7b'/>
<qualified-type-def type-id='91c1af20' const='yes' id='2184d5b0'/>
<pointer-type-def type-id='2184d5b0' size-in-bits='64' id='5e1c416e'/>
<qualified-type-def type-id='26bd49bd' const='yes' id='bd94cfad'/>
<pointer-type-def type-id='bd94cfad' size-in-bits='64' id='f842b185'/>
<qualified-type-def type-id='ed9bc883' const='yes' id='842ccdd3'/>
<pointer-type-def type-id='842ccdd3' size-in-bits='64' id='0b883efb'/>
<qualified-type-def type-id='ecb4ff0a' const='yes' id='6c8f909a'/>
<pointer-type-def type-id='6c8f909a' size-in-bits='64' id='9600c510'/>
<qualified-type-def type-id='de875ab9' const='yes' id='559066c9'/>
<pointer-type-def type-id='559066c9' size-in-bits='64' id='9551f759'/>
<qualified-type-def type-id='07f2cd9c' const='yes' id='fc75d52c'/>
<pointer-type-def type-id='fc75d52c' size-in-bits='64' id='737e5872'/>
<qualified-type-def type-id='8137da63' const='yes' id='124584b3'/>
<pointer-type-def type-id='124584b3' size-in-bits='64' id='5c6fbcdb'/>
<qualified-type-def type-id='3746fe25' const='yes' id='2bbf6475'/>
<pointer-type-def type-id='2bbf6475' size-in-bits='64' id='3d4b018d'/>
<qualified-type-def type-id='4329928a' const='yes' id='d70157ba'/>
<pointer-type-def type-id='d70157ba' size-in-bits='64' id='071cd7b0'/>
<qualified-type-def type-id='d7008ab5' const='yes' id='c402f465'/>
<pointer-type-def type-id='c402f465' size-in-bits='64' id='dfa6985d'/>
<qualified-type-def type-id='d121abca' const='yes' id='1a91b55a'/>
<pointer-type-def type-id='1a91b55a' size-in-bits='64' id='43609f50'/>
<pointer-type-def type-id='43609f50' size-in-bits='64' id='8b1b0d0e'/>
<qualified-type-def type-id='1aef9010' const='yes' id='84f4f0c0'/>
<pointer-type-def type-id='84f4f0c0' size-in-bits='64' id='3797405e'/>
<qualified-type-def type-id='83f495b8' const='yes' id='7da0a0e8'/>
<pointer-type-def type-id='7da0a0e8' size-in-bits='64' id='85dd1166'/>
<qualified-type-def type-id='021067ca' const='yes' id='64f7053a'/>
<pointer-type-def type-id='64f7053a' size-in-bits='64' id='00dcf830'/>
<qualified-type-def type-id='5fe061ea' const='yes' id='792de0da'/>
<pointer-type-def type-id='792de0da' size-in-bits='64' id='b33919d0'/>
<qualified-type-def type-id='7456cc32' const='yes' id='e0e7a922'/>
<pointer-type-def type-id='e0e7a922' size-in-bits='64' id='14af1798'/>
<qualified-type-def type-id='2c5d47e3' const='yes' id='c3ac4813'/>
<pointer-type-def type-id='c3ac4813' size-in-bits='64' id='4135b1bb'/>
<qualified-type-def type-id='7e06c472' const='yes' id='6e488f02'/>
<pointer-type-def type-id='6e488f02' size-in-bits='64' id='c4395bf8'/>
<qualified-type-def type-id='7bdde37f' const='yes' id='e0df372f'/>
<pointer-type-def type-id='e0df372f' size-in-bits='64' id='04639cdf'/>
<qualified-type-def type-id='6bc1be94' const='yes' id='b0fb2084'/>
<pointer-type-def type-id='b0fb2084' size-in-bits='64' id='495471ea'/>
<qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
<pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
<qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
<pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
<qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
<pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
<pointer-type-def type-id='14787bff' size-in-bits='64' id='7af1f923'/>
<pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
<pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
<pointer-type-def type-id='990e1c51' size-in-bits='64' id='fbe1dbba'/>
<pointer-type-def type-id='46d59f5f' size-in-bits='64' id='f1a6c9e0'/>
<pointer-type-def type-id='67acf46f' size-in-bits='64' id='00b6d6dc'/>
<pointer-type-def type-id='b475887d' size-in-bits='64' id='e50ba9ea'/>
<pointer-type-def type-id='770ecd49' size-in-bits='64' id='9c7f570e'/>
<pointer-type-def type-id='82210969' size-in-bits='64' id='d60d7430'/>
<pointer-type-def type-id='5a2fc157' size-in-bits='64' id='7d19ae68'/>
<pointer-type-def type-id='73dad300' size-in-bits='64' id='5aa7f467'/>
<pointer-type-def type-id='cf8d21ef' size-in-bits='64' id='efba1b66'/>
<pointer-type-def type-id='1a342b43' size-in-bits='64' id='bb6cadcc'/>
<pointer-type-def type-id='f0d9193d' size-in-bits='64' id='143b27b6'/>
<pointer-type-def type-id='50dc0ab4' size-in-bits='64' id='d153f599'/>
<pointer-type-def type-id='d153f599' size-in-bits='64' id='3a2bc8c9'/>
<pointer-type-def type-id='3b2750f0' size-in-bits='64' id='0f96c7e1'/>
<pointer-type-def type-id='b8d17ad9' size-in-bits='64' id='8d9792b4'/>
<pointer-type-def type-id='b005ac45' size-in-bits='64' id='12aa2cfa'/>
<pointer-type-def type-id='140a17d4' size-in-bits='64' id='3b62ed39'/>
<pointer-type-def type-id='f0f8d89c' size-in-bits='64' id='8720fda7'/>
<pointer-type-def type-id='ca69fcf0' size-in-bits='64' id='0bd7fa46'/>
<pointer-type-def type-id='15663fee' size-in-bits='64' id='c47f1034'/>
<pointer-type-def type-id='78f86ec3' size-in-bits='64' id='1eac4bd3'/>
<pointer-type-def type-id='71cc41a2' size-in-bits='64' id='0626a7c0'/>
<pointer-type-def type-id='981ecabd' size-in-bits='64' id='0ae5907d'/>
<pointer-type-def type-id='f5046f80' size-in-bits='64' id='fabf8b16'/>
<pointer-type-def type-id='2c667c3e' size-in-bits='64' id='9436a554'/>
<pointer-type-def type-id='c751dd74' size-in-bits='64' id='1f71afc2'/>
<pointer-type-def type-id='c96d0bb7' size-in-bits='64' id='510f09fa'/>
<pointer-type-def type-id='276427e1' size-in-bits='64' id='1db260e5'/>
<pointer-type-def type-id='861ec88b' size-in-bits='64' id='04e86f97'/>
<pointer-type-def type-id='abe87ea6' size-in-bits='64' id='65e71660'/>
<pointer-type-def type-id='5d01ffa7' size-in-bits='64' id='067a2b5b'/>
<pointer-type-def type-id='d38b5430' size-in-bits='64' id='81a73632'/>
<pointer-type-def type-id='addc5a6f' size-in-bits='64' id='dbe65ac3'/>
<pointer-type-def type-id='9b634486' size-in-bits='64' id='7f416e10'/>
<pointer-type-def type-id='e4423d2e' size-in-bits='64' id='81436ec0'/>
<pointer-type-def type-id='5cd1f23b' size-in-bits='64' id='ba83cbff'/>
<pointer-type-def type-id='9882f4a5' size-in-bits='64' id='56f19361'/>
<pointer-type-def type-id='e4423d2f' size-in-bits='64' id='81436ec1'/>
<pointer-type-def type-id='85d2b305' size-in-bits='64' id='330b46f9'/>
<pointer-type-def type-id='ffa32afc' size-in-bits='64' id='cbdff376'/>
<pointer-type-def type-id='50957d92' size-in-bits='64' id='d475c3c4'/>
<pointer-type-def type-id='c141ef3c' size-in-bits='64' id='e97089ce'/>
<pointer-type-def type-id='423b9515' size-in-bits='64' id='5c9ac369'/>
<pointer-type-def type-id='3108df88' size-in-bits='64' id='56121c32'/>
<pointer-type-def type-id='9b1c693d' size-in-bits='64' id='4be68c61'/>
<pointer-type-def type-id='2571a71d' size-in-bits='64' id='903e68d1'/>
<pointer-type-def type-id='e67debb8' size-in-bits='64' id='3813f172'/>
<pointer-type-def type-id='1f88d3ac' size-in-bits='64' id='f246bbae'/>
<pointer-type-def type-id='0591b8fa' size-in-bits='64' id='08a47984'/>
<pointer-type-def type-id='fa94aea4' size-in-bits='64' id='147632a6'/>
<pointer-type-def type-id='923cf118' size-in-bits='64' id='201c7152'/>
<pointer-type-def type-id='888809fd' size-in-bits='64' id='0f094131'/>
<pointer-type-def type-id='fb0ac8eb' size-in-bits='64' id='6f9a844f'/>
<pointer-type-def type-id='3e07268f' size-in-bits='64' id='e94a7e83'/>
<pointer-type-def type-id='bbaa6f9b' size-in-bits='64' id='bbe4a077'/>
<pointer-type-def type-id='6a97da4a' size-in-bits='64' id='f4ac5d1c'/>
<pointer-type-def type-id='b5c1ddbc' size-in-bits='64' id='35b987e6'/>
<pointer-type-def type-id='8b4a9f9e' size-in-bits='64' id='022ef818'/>
<pointer-type-def type-id='ad008cbb' size-in-bits='64' id='1450973f'/>
<pointer-type-def type-id='dcd83b84' size-in-bits='64' id='1324a40e'/>
<pointer-type-def type-id='6acefbd2' size-in-bits='64' id='6062a304'/>
<pointer-type-def type-id='98f87ffc' size-in-bits='64' id='b7ccaec6'/>
<pointer-type-def type-id='282a2310' size-in-bits='64' id='518f7f12'/>
<pointer-type-def type-id='c7a146f4' size-in-bits='64' id='437e035e'/>
<pointer-type-def type-id='c06ee152' size-in-bits='64' id='7e367974'/>
<pointer-type-def type-id='fcafab5c' size-in-bits='64' id='cec97c56'/>
<pointer-type-def type-id='75ad84d6' size-in-bits='64' id='59b744a0'/>
<pointer-type-def type-id='c003482b' size-in-bits='64' id='b501e317'/>
<pointer-type-def type-id='74ffe1d0' size-in-bits='64' id='2d708bd2'/>
<pointer-type-def type-id='a3c7d769' size-in-bits='64' id='b1900ffd'/>
<pointer-type-def type-id='d65b2b1e' size-in-bits='64' id='c83d06e8'/>
<pointer-type-def type-id='ebeb51f8' size-in-bits='64' id='23829302'/>
<pointer-type-def type-id='90e4df8e' size-in-bits='64' id='3d89d1a0'/>
<pointer-type-def type-id='7796d6d3' size-in-bits='64' id='7c676dc7'/>
<pointer-type-def type-id='0227bcc4' size-in-bits='64' id='81d45276'/>
<pointer-type-def type-id='e948b8ca' size-in-bits='64' id='4326686c'/>
<pointer-type-def type-id='c620213f' size-in-bits='64' id='6298a86b'/>
<pointer-type-def type-id='db7d07ef' size-in-bits='64' id='f02a5e83'/>
<pointer-type-def type-id='dd42ab12' size-in-bits='64' id='dbff155c'/>
<pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
<pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
<pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
<pointer-type-def type-id='95e97e5f' size-in-bits='64' id='7292109d'/>
<pointer-type-def type-id='1b03f988' size-in-bits='64' id='28253a09'/>
<pointer-type-def type-id='1c67fb15' size-in-bits='64' id='d02ef762'/>
<pointer-type-def type-id='9b484b35' size-in-bits='64' id='45a33836'/>
<pointer-type-def type-id='e9d16de9' size-in-bits='64' id='188f7a7c'/>
<pointer-type-def type-id='7a4ac273' size-in-bits='64' id='c4f2501e'/>
<pointer-type-def type-id='7492b623' size-in-bits='64' id='18fbb78a'/>
<pointer-type-def type-id='c2e7c152' size-in-bits='64' id='0a7bc797'/>
<pointer-type-def type-id='91c1af20' size-in-bits='64' id='d7eeee65'/>
<pointer-type-def type-id='26bd49bd' size-in-bits='64' id='ccc23e10'/>
<pointer-type-def type-id='ed9bc883' size-in-bits='64' id='4055135a'/>
<pointer-type-def type-id='4055135a' size-in-bits='64' id='b5ed9950'/>
<pointer-type-def type-id='ecb4ff0a' size-in-bits='64' id='54d7def9'/>
<pointer-type-def type-id='94fc36f9' size-in-bits='64' id='d1347ed8'/>
<pointer-type-def type-id='356b0cff' size-in-bits='64' id='ff43d16a'/>
<pointer-type-def type-id='de875ab9' size-in-bits='64' id='d0b3f60c'/>
<pointer-type-def type-id='d0b3f60c' size-in-bits='64' id='b14c7dd2'/>
<pointer-type-def type-id='0b9f580a' size-in-bits='64' id='dfa8fc67'/>
<pointer-type-def type-id='07f2cd9c' size-in-bits='64' id='ef08bb67'/>
<pointer-type-def type-id='87af31ad' size-in-bits='64' id='2d58a5b4'/>
<pointer-type-def type-id='bddbc102' size-in-bits='64' id='41ab2850'/>
<pointer-type-def type-id='666baf1b' size-in-bits='64' id='8cfeeeb4'/>
<pointer-type-def type-id='89faa6f2' size-in-bits='64' id='e232b454'/>
<pointer-type-def type-id='7d581fe5' size-in-bits='64' id='b90b6ba6'/>
<pointer-type-def type-id='3746fe25' size-in-bits='64' id='3034de96'/>
<pointer-type-def type-id='4329928a' size-in-bits='64' id='c53b906b'/>
<pointer-type-def type-id='d7008ab5' size-in-bits='64' id='0b00c232'/>
<pointer-type-def type-id='0b00c232' size-in-bits='64' id='6a318bc8'/>
<pointer-type-def type-id='d121abca' size-in-bits='64' id='13b985ab'/>
<pointer-type-def type-id='eedc0cc5' size-in-bits='64' id='e9701d24'/>
<pointer-type-def type-id='1aef9010' size-in-bits='64' id='6fe07061'/>
<pointer-type-def type-id='be269e43' size-in-bits='64' id='5fe20300'/>
<pointer-type-def type-id='83f495b8' size-in-bits='64' id='b4965c49'/>
<pointer-type-def type-id='06057203' size-in-bits='64' id='6cb3374e'/>
<pointer-type-def type-id='021067ca' size-in-bits='64' id='0010bc73'/>
<pointer-type-def type-id='963af40c' size-in-bits='64' id='83ad2f3b'/>
<pointer-type-def type-id='9df5a369' size-in-bits='64' id='ee992960'/>
<pointer-type-def type-id='b7222f13' size-in-bits='64' id='a5ba8c02'/>
<pointer-type-def type-id='5fe061ea' size-in-bits='64' id='b3cfe50f'/>
<pointer-type-def type-id='7456cc32' size-in-bits='64' id='bdb18b13'/>
<pointer-type-def type-id='bdb18b13' size-in-bits='64' id='d77e2abb'/>
<pointer-type-def type-id='06635967' size-in-bits='64' id='0b2f9cae'/>
<pointer-type-def type-id='2c5d47e3' size-in-bits='64' id='979df958'/>
<pointer-type-def type-id='b7a9c5e8' size-in-bits='64' id='d92cba5d'/>
<pointer-type-def type-id='29df468c' size-in-bits='64' id='7bd93bd5'/>
<pointer-type-def type-id='7bd93bd5' size-in-bits='64' id='f5f9726d'/>
<pointer-type-def type-id='7cb73bfa' size-in-bits='64' id='f8d989f5'/>
<pointer-type-def type-id='bb2089a2' size-in-bits='64' id='8f042100'/>
<pointer-type-def type-id='d0356b68' size-in-bits='64' id='1563efde'/>
<pointer-type-def type-id='1a6b1ea5' size-in-bits='64' id='9d88fcac'/>
<pointer-type-def type-id='82ffe47b' size-in-bits='64' id='9025e002'/>
<pointer-type-def type-id='7e06c472' size-in-bits='64' id='0d458171'/>
<pointer-type-def type-id='64a12eeb' size-in-bits='64' id='63e998d2'/>
<pointer-type-def type-id='3a9ca287' size-in-bits='64' id='9defa400'/>
<pointer-type-def type-id='1165a36e' size-in-bits='64' id='f3a4b124'/>
<pointer-type-def type-id='794502bf' size-in-bits='64' id='7ca3108f'/>
<pointer-type-def type-id='90523fb2' size-in-bits='64' id='093edab0'/>
<pointer-type-def type-id='51f851b2' size-in-bits='64' id='edcd59b0'/>
<pointer-type-def type-id='d629725e' size-in-bits='64' id='973f2c9c'/>
<pointer-type-def type-id='dced47f2' size-in-bits='64' id='8ae41157'/>
<pointer-type-def type-id='7dcff1c2' size-in-bits='64' id='3826a980'/>
<pointer-type-def type-id='f17b0a8d' size-in-bits='64' id='ade3a38d'/>
<pointer-type-def type-id='39a55cef' size-in-bits='64' id='a9287a97'/>
<pointer-type-def type-id='7bdde37f' size-in-bits='64' id='075831c8'/>
<pointer-type-def type-id='c944ad99' size-in-bits='64' id='0adf23a8'/>
<pointer-type-def type-id='6bc1be94' size-in-bits='64' id='2ca08b33'/>
<pointer-type-def type-id='48f95183' size-in-bits='64' id='48b24d24'/>
<pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
<pointer-type-def type-id='8459f38a' size-in-bits='64' id='a3c0eebc'/>
<pointer-type-def type-id='7fa41174' size-in-bits='64' id='4c53ce3e'/>
<pointer-type-def type-id='291b5370' size-in-bits='64' id='354e6ed2'/>
<pointer-type-def type-id='0f174d3a' size-in-bits='64' id='055a400c'/>
<pointer-type-def type-id='f3de67ca' size-in-bits='64' id='2f01585c'/>
<pointer-type-def type-id='deeb0226' size-in-bits='64' id='d06a1638'/>
<pointer-type-def type-id='abffeaa6' size-in-bits='64' id='98e4cb08'/>
<pointer-type-def type-id='518854b4' size-in-bits='64' id='d7de92e6'/>
<pointer-type-def type-id='3b1d36ed' size-in-bits='64' id='8ede72f1'/>
<pointer-type-def type-id='96d05fba' size-in-bits='64' id='a13f2d84'/>
<pointer-type-def type-id='c4ccce74' size-in-bits='64' id='9d5a2bce'/>
<pointer-type-def type-id='eacbc951' size-in-bits='64' id='9941ee95'/>
<pointer-type-def type-id='5a916986' size-in-bits='64' id='cbafd098'/>
<pointer-type-def type-id='a00aaf23' size-in-bits='64' id='446ca49f'/>
<pointer-type-def type-id='45ac1d16' size-in-bits='64' id='914214a8'/>
<pointer-type-def type-id='d7b57114' size-in-bits='64' id='46dc212e'/>
<pointer-type-def type-id='a144b505' size-in-bits='64' id='68ff7eb1'/>
<pointer-type-def type-id='3c86127e' size-in-bits='64' id='e216f010'/>
<pointer-type-def type-id='d2acf3ba' size-in-bits='64' id='f7f7baec'/>
<pointer-type-def type-id='3b91f969' size-in-bits='64' id='e969c9a5'/>
<pointer-type-def type-id='48b86188' size-in-bits='64' id='f2fa1422'/>
<pointer-type-def type-id='eb0741ef' size-in-bits='64' id='76e2e2fb'/>
<pointer-type-def type-id='51e851cc' size-in-bits='64' id='c40dcaa6'/>
<pointer-type-def type-id='3cb2105f' size-in-bits='64' id='54dd07e3'/>
<pointer-type-def type-id='d57bf6b1' size-in-bits='64' id='a61221bd'/>
<pointer-type-def type-id='048b27f9' size-in-bits='64' id='792639a5'/>
<pointer-type-def type-id='995e8ffa' size-in-bits='64' id='264f90ac'/>
<pointer-type-def type-id='fb635feb' size-in-bits='64' id='803f534f'/>
<pointer-type-def type-id='3b1d36ee' size-in-bits='64' id='8ede72f2'/>
<pointer-type-def type-id='11c111fb' size-in-bits='64' id='ca73f8d7'/>
<pointer-type-def type-id='2e8a7b95' size-in-bits='64' id='dd85ee81'/>
<pointer-type-def type-id='d533e7c3' size-in-bits='64' id='c263740f'/>
<pointer-type-def type-id='ae2eaa42' size-in-bits='64' id='0838a534'/>
<pointer-type-def type-id='de92f5ff' size-in-bits='64' id='3701a23b'/>
<pointer-type-def type-id='389dea42' size-in-bits='64' id='34f0736c'/>
<pointer-type-def type-id='6ee54957' size-in-bits='64' id='e5410e1b'/>
<pointer-type-def type-id='4797f5a1' size-in-bits='64' id='833d1145'/>
<pointer-type-def type-id='63ec68d6' size-in-bits='64' id='fac18c00'/>
<pointer-type-def type-id='c762a5df' size-in-bits='64' id='5bf11813'/>
<pointer-type-def type-id='4769d069' size-in-bits='64' id='74268f95'/>
<pointer-type-def type-id='276e89d2' size-in-bits='64' id='29c5fee4'/>
<pointer-type-def type-id='4c0e4e31' size-in-bits='64' id='89fd4c4d'/>
<pointer-type-def type-id='e9a6aaf0' size-in-bits='64' id='d736266a'/>
<pointer-type-def type-id='9b634487' size-in-bits='64' id='7f416e11'/>
<pointer-type-def type-id='431011cb' size-in-bits='64' id='b419c80f'/>
<pointer-type-def type-id='41dbebda' size-in-bits='64' id='4857e59c'/>
<pointer-type-def type-id='f61e0c24' size-in-bits='64' id='cbfd0b76'/>
<pointer-type-def type-id='c1ad48aa' size-in-bits='64' id='18574504'/>
<pointer-type-def type-id='01450919' size-in-bits='64' id='b756db3d'/>
<pointer-type-def type-id='5fd098f1' size-in-bits='64' id='4b159fd5'/>
<pointer-type-def type-id='113e8ad8' size-in-bits='64' id='5ea51b3a'/>
<pointer-type-def type-id='f73e5152' size-in-bits='64' id='7a9798ec'/>
<pointer-type-def type-id='dbd7aabb' size-in-bits='64' id='b7f12e1f'/>
<pointer-type-def type-id='c0f6d640' size-in-bits='64' id='4b9f9aa2'/>
<pointer-type-def type-id='d7f32801' size-in-bits='64' id='4b3200ed'/>
<pointer-type-def type-id='c4fd2296' size-in-bits='64' id='507d71c8'/>
<pointer-type-def type-id='fa36f226' size-in-bits='64' id='82c5a558'/>
<pointer-type-def type-id='36956d75' size-in-bits='64' id='41adbe01'/>
<pointer-type-def type-id='d8e55809' size-in-bits='64' id='2006ee3d'/>
<pointer-type-def type-id='13610146' size-in-bits='64' id='ad17fe18'/>
<pointer-type-def type-id='0cd2737c' size-in-bits='64' id='e20ef81e'/>
<pointer-type-def type-id='682d419b' size-in-bits='64' id='1078a4af'/>
<pointer-type-def type-id='ee202e98' size-in-bits='64' id='e2f24b72'/>
<pointer-type-def type-id='9c8475ad' size-in-bits='64' id='fd77f169'/>
<pointer-type-def type-id='6c8a0bd5' size-in-bits='64' id='88ea93a9'/>
<pointer-type-def type-id='512a996b' size-in-bits='64' id='70af5dbf'/>
<pointer-type-def type-id='be5ca86a' size-in-bits='64' id='ba1e1344'/>
<pointer-type-def type-id='8c817810' size-in-bits='64' id='85e51172'/>
<pointer-type-def type-id='8c16a3b2' size-in-bits='64' id='a56af54c'/>
<pointer-type-def type-id='60a6e039' size-in-bits='64' id='6cac4705'/>
<pointer-type-def type-id='16bd111a' size-in-bits='64' id='f08f812c'/>
<pointer-type-def type-id='7c3ccc68' size-in-bits='64' id='fe7e897a'/>
<pointer-type-def type-id='c3274a87' size-in-bits='64' id='f8e4c613'/>
<pointer-type-def type-id='aa8a0719' size-in-bits='64' id='5403f905'/>
<pointer-type-def type-id='442aaae3' size-in-bits='64' id='4b4bb9f7'/>
<pointer-type-def type-id='72027ee4' size-in-bits='64' id='33b876e6'/>
<pointer-type-def type-id='e242f984' size-in-bits='64' id='16b7906e'/>
<pointer-type-def type-id='9dadfdf1' size-in-bits='64' id='73e25d5d'/>
<pointer-type-def type-id='0197699f' size-in-bits='64' id='ba1095bb'/>
<pointer-type-def type-id='6546ace9' size-in-bits='64' id='796de505'/>
<pointer-type-def type-id='10aa04e6' size-in-bits='64' id='ad470908'/>
<pointer-type-def type-id='aa3f542b' size-in-bits='64' id='b7d92fa7'/>
<pointer-type-def type-id='8a40b85e' size-in-bits='64' id='0f198340'/>
<pointer-type-def type-id='845b3880' size-in-bits='64' id='f3b4ff7a'/>
<pointer-type-def type-id='d014cee2' size-in-bits='64' id='0bd76c0c'/>
<pointer-type-def type-id='8864719f' size-in-bits='64' id='d1af2453'/>
<pointer-type-def type-id='5b718cd9' size-in-bits='64' id='f976c595'/>
<pointer-type-def type-id='30b465c4' size-in-bits='64' id='f234ea0e'/>
<pointer-type-def type-id='1ae2157a' size-in-bits='64' id='0dd51c2c'/>
<pointer-type-def type-id='d07bd6e1' size-in-bits='64' id='692a6265'/>
<pointer-type-def type-id='d523d7b7' size-in-bits='64' id='5cc1e20b'/>
<pointer-type-def type-id='e8209623' size-in-bits='64' id='a41d0807'/>
<pointer-type-def type-id='97583149' size-in-bits='64' id='a7168a1d'/>
<pointer-type-def type-id='c80827a7' size-in-bits='64' id='1bde976b'/>
<pointer-type-def type-id='4f1b04c5' size-in-bits='64' id='53f50b99'/>
<pointer-type-def type-id='5468712e' size-in-bits='64' id='1b667258'/>
<pointer-type-def type-id='663dd074' size-in-bits='64' id='3ca49bb6'/>
<pointer-type-def type-id='689e22fd' size-in-bits='64' id='01276ac9'/>
<pointer-type-def type-id='7bdefde9' size-in-bits='64' id='966d1e7d'/>
<pointer-type-def type-id='75bd9fe7' size-in-bits='64' id='b884c72b'/>
<pointer-type-def type-id='5196c3dd' size-in-bits='64' id='d3818e49'/>
<pointer-type-def type-id='3bbc09de' size-in-bits='64' id='85fc3e08'/>
<pointer-type-def type-id='29eb29ec' size-in-bits='64' id='19d04cb6'/>
<pointer-type-def type-id='d56d1f06' size-in-bits='64' id='a30b8c00'/>
<pointer-type-def type-id='b708266a' size-in-bits='64' id='d033be7c'/>
<pointer-type-def type-id='65d2b46c' size-in-bits='64' id='485f6ce6'/>
<pointer-type-def type-id='204f5867' size-in-bits='64' id='762fbbbb'/>
<pointer-type-def type-id='dd9dbdfe' size-in-bits='64' id='59cf2d68'/>
<pointer-type-def type-id='e3919ee5' size-in-bits='64' id='3be444f1'/>
<pointer-type-def type-id='8ec54923' size-in-bits='64' id='1d96e5ef'/>
<pointer-type-def type-id='0c7f6598' size-in-bits='64' id='8f2ba2b2'/>
<pointer-type-def type-id='04a72a5c' size-in-bits='64' id='ef14021e'/>
<pointer-type-def type-id='3d94ee12' size-in-bits='64' id='ae2a1514'/>
<pointer-type-def type-id='2132b7ca' size-in-bits='64' id='ddace63c'/>
<pointer-type-def type-id='b29df707' size-in-bits='64' id='84ef717b'/>
<pointer-type-def type-id='81248621' size-in-bits='64' id='a4b27855'/>
<pointer-type-def type-id='ba58e502' size-in-bits='64' id='00ca565c'/>
<pointer-type-def type-id='0b097e65' size-in-bits='64' id='db942fd9'/>
<pointer-type-def type-id='a285b72e' size-in-bits='64' id='0825e828'/>
<pointer-type-def type-id='046ee568' size-in-bits='64' id='c79f9c1a'/>
<pointer-type-def type-id='cc2d370e' size-in-bits='64' id='54570950'/>
<pointer-type-def type-id='91aaa804' size-in-bits='64' id='7f8c9a3e'/>
<pointer-type-def type-id='750dd214' size-in-bits='64' id='e16a3ba6'/>
<pointer-type-def type-id='6660f2c1' size-in-bits='64' id='5fe85bdd'/>
<pointer-type-def type-id='68131dce' size-in-bits='64' id='30cb4bd8'/>
<pointer-type-def type-id='130942f6' size-in-bits='64' id='80de2748'/>
<pointer-type-def type-id='2e499786' size-in-bits='64' id='b58395a8'/>
<pointer-type-def type-id='ce8664fb' size-in-bits='64' id='0ced1757'/>
<pointer-type-def type-id='d68a700e' size-in-bits='64' id='117b3410'/>
<pointer-type-def type-id='891fc7f5' size-in-bits='64' id='c3498279'/>
<pointer-type-def type-id='ae2eaa43' size-in-bits='64' id='0838a535'/>
<pointer-type-def type-id='11c111fc' size-in-bits='64' id='ca73f8d8'/>
<pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
<pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
<pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6'/>
<pointer-type-def type-id='e475ab95' size-in-bits='64' id='fc3d9c6c'/>
<pointer-type-def type-id='f0981eec' size-in-bits='64' id='807869d3'/>
<pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
<pointer-type-def type-id='5f052b26' size-in-bits='64' id='05f34770'/>
<pointer-type-def type-id='b77bdc37' size-in-bits='64' id='2363ae2b'/>
<pointer-type-def type-id='ac128450' size-in-bits='64' id='1753e85a'/>
<pointer-type-def type-id='4998c419' size-in-bits='64' id='03cdb46d'/>
<pointer-type-def type-id='0b33e508' size-in-bits='64' id='e42e036a'/>
<pointer-type-def type-id='634212c4' size-in-bits='64' id='048940ae'/>
<pointer-type-def type-id='61e98ca6' size-in-bits='64' id='dcae5058'/>
<pointer-type-def type-id='34ec4213' size-in-bits='64' id='553c0227'/>
<pointer-type-def type-id='a6382f6c' size-in-bits='64' id='2b92cc06'/>
<pointer-type-def type-id='be806f1c' size-in-bits='64' id='845c14d6'/>
<pointer-type-def type-id='0aed5373' size-in-bits='64' id='d43c5bbf'/>
<pointer-type-def type-id='b85330b6' size-in-bits='64' id='3373a8c0'/>
<pointer-type-def type-id='f30562e2' size-in-bits='64' id='30682a64'/>
<pointer-type-def type-id='f712e2b7' size-in-bits='64' id='03347643'/>
<pointer-type-def type-id='e8bd87d9' size-in-bits='64' id='6a22c59d'/>
<pointer-type-def type-id='5896dd2a' size-in-bits='64' id='98a26ecc'/>
<pointer-type-def type-id='2f670420' size-in-bits='64' id='d743622a'/>
<pointer-type-def type-id='6b645516' size-in-bits='64' id='e282eb68'/>
<pointer-type-def type-id='1035cf99' size-in-bits='64' id='ab4ccb05'/>
<pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
<pointer-type-def type-id='e8bd87da' size-in-bits='64' id='6a22c59e'/>
<pointer-type-def type-id='8dcc9c8f' size-in-bits='64' id='f3a10a43'/>
<pointer-type-def type-id='2eaf11da' size-in-bits='64' id='b51a2344'/>
<pointer-type-def type-id='8f2fdc02' size-in-bits='64' id='d3651544'/>
<pointer-type-def type-id='ce86bd15' size-in-bits='64' id='9b6c3571'/>
<pointer-type-def type-id='19fde8cf' size-in-bits='64' id='4a493f73'/>
<pointer-type-def type-id='cc7b5e66' size-in-bits='64' id='6f9e82f0'/>
<pointer-type-def type-id='192f9f98' size-in-bits='64' id='8e03ed7a'/>
<pointer-type-def type-id='51bd0e82' size-in-bits='64' id='126815b4'/>
<pointer-type-def type-id='72c7240b' size-in-bits='64' id='2df565bf'/>
<pointer-type-def type-id='e60a2cea' size-in-bits='64' id='a62a6fdc'/>
<pointer-type-def type-id='49149385' size-in-bits='64' id='4f422a79'/>
<pointer-type-def type-id='baec8692' size-in-bits='64' id='252b695c'/>
<pointer-type-def type-id='e69c1394' size-in-bits='64' id='4a84e7de'/>
<pointer-type-def type-id='3a3c2c23' size-in-bits='64' id='9d6d172f'/>
<pointer-type-def type-id='cfb29995' size-in-bits='64' id='889db531'/>
<pointer-type-def type-id='19a6cc3a' size-in-bits='64' id='bf633964'/>
<pointer-type-def type-id='98482616' size-in-bits='64' id='ec8cbee0'/>
<pointer-type-def type-id='b1ab5488' size-in-bits='64' id='c11fedf2'/>
<pointer-type-def type-id='5de17b11' size-in-bits='64' id='9d767a05'/>
<pointer-type-def type-id='633a3db3' size-in-bits='64' id='150d35ff'/>
<pointer-type-def type-id='2c60bdad' size-in-bits='64' id='e8708561'/>
<pointer-type-def type-id='e4872c53' size-in-bits='64' id='068bafb7'/>
<pointer-type-def type-id='48627624' size-in-bits='64' id='a9e61f66'/>
<pointer-type-def type-id='2a985f25' size-in-bits='64' id='b5b400e9'/>
<pointer-type-def type-id='f085856b' size-in-bits='64' id='c05f93b7'/>
<pointer-type-def type-id='5653680d' size-in-bits='64' id='c9157229'/>
<pointer-type-def type-id='999288f1' size-in-bits='64' id='a99d4c9d'/>
<pointer-type-def type-id='d204c082' size-in-bits='64' id='378543fc'/>
<pointer-type-def type-id='1528c88c' size-in-bits='64' id='64d2b8ae'/>
<pointer-type-def type-id='d43ba918' size-in-bits='64' id='bfdd362a'/>
<pointer-type-def type-id='4f5cccdc' size-in-bits='64' id='26d5e726'/>
<pointer-type-def type-id='1f71bc27' size-in-bits='64' id='0cb73d3b'/>
<pointer-type-def type-id='77c12412' size-in-bits='64' id='9fd56f14'/>
<pointer-type-def type-id='82051796' size-in-bits='64' id='615b0780'/>
<pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
<pointer-type-def type-id='b72348b7' size-in-bits='64' id='2ebe1e0b'/>
<pointer-type-def type-id='c55a3b16' size-in-bits='64' id='babbd430'/>
<pointer-type-def type-id='e70b7ff1' size-in-bits='64' id='b2b1414d'/>
<pointer-type-def type-id='e782d875' size-in-bits='64' id='58845391'/>
<pointer-type-def type-id='09468c43' size-in-bits='64' id='ee05ab17'/>
<pointer-type-def type-id='6af560ec' size-in-bits='64' id='256b416e'/>
<pointer-type-def type-id='f8ac75d8' size-in-bits='64' id='0ba1724a'/>
<pointer-type-def type-id='3cd78825' size-in-bits='64' id='1d3d7431'/>
<pointer-type-def type-id='d9ea64f2' size-in-bits='64' id='cfb6818c'/>
<pointer-type-def type-id='c9f3d112' size-in-bits='64' id='e4e2dce4'/>
<pointer-type-def type-id='d3554da0' size-in-bits='64' id='58c2ecf2'/>
<pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
<pointer-type-def type-id='b383652d' size-in-bits='64' id='c1e7aca1'/>
<pointer-type-def type-id='e95708f1' size-in-bits='64' id='0e138ec5'/>
<pointer-type-def type-id='cd411e00' size-in-bits='64' id='9102280a'/>
<pointer-type-def type-id='4b3cfc1d' size-in-bits='64' id='ad62a9e1'/>
<pointer-type-def type-id='6c2998c7' size-in-bits='64' id='e44f7d83'/>
<pointer-type-def type-id='52bf14d9' size-in-bits='64' id='d84db995'/>
<pointer-type-def type-id='fd5e17af' size-in-bits='64' id='7435deb3'/>
<pointer-type-def type-id='abb365d9' size-in-bits='64' id='dafa291d'/>
<pointer-type-def type-id='c2ad513b' size-in-bits='64' id='37db55c7'/>
<pointer-type-def type-id='e1d9aca4' size-in-bits='64' id='49cd25fe'/>
<pointer-type-def type-id='1fba0dbc' size-in-bits='64' id='7fe259ce'/>
<pointer-type-def type-id='26b36b39' size-in-bits='64' id='591066d5'/>
<pointer-type-def type-id='3d2da192' size-in-bits='64' id='480749ec'/>
<pointer-type-def type-id='cd5d79f4' size-in-bits='64' id='5ad9edb6'/>
<pointer-type-def type-id='186197d1' size-in-bits='64' id='dfe2d15d'/>
<pointer-type-def type-id='3b757b4a' size-in-bits='64' id='0bc7c9b4'/>
<pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
<class-decl name='gex_impl_client' is-struct='yes' is-declaration-only='yes' id='ca69fcf0'/>
<class-decl name='gex_impl_descriptor' is-struct='yes' is-declaration-only='yes' id='15663fee'/>
<class-decl name='gex_impl_domain' is-struct='yes' is-declaration-only='yes' id='78f86ec3'/>
<class-decl name='gex_impl_endpoint' is-struct='yes' is-declaration-only='yes' id='71cc41a2'/>
<class-decl name='gex_impl_event' is-struct='yes' is-declaration-only='yes' id='981ecabd'/>
<class-decl name='gex_impl_segment' is-struct='yes' is-declaration-only='yes' id='f5046f80'/>
<class-decl name='gex_impl_team' is-struct='yes' is-declaration-only='yes' id='2c667c3e'/>
<class-decl name='gex_impl_token' is-struct='yes' is-declaration-only='yes' id='c751dd74'/>
<class-decl name='peal_connection' is-struct='yes' is-declaration-only='yes' id='0db10f0c'/>
<class-decl name='peal_device' is-struct='yes' is-declaration-only='yes' id='84b3fc36'/>
<class-decl name='peal_gpu_queue' is-struct='yes' is-declaration-only='yes' id='589c058e'/>
<class-decl name='peal_mailbox' is-struct='yes' is-declaration-only='yes' id='573ddda4'/>
<class-decl name='peal_queue' is-struct='yes' is-declaration-only='yes' id='38bc5973'/>
<class-decl name='peal_request' is-struct='yes' is-declaration-only='yes' id='3675eca5'/>
<class-decl name='peal_shmem_ctx' is-struct='yes' is-declaration-only='yes' id='bb2089a2'/>
<class-decl name='peal_shmem_team' is-struct='yes' is-declaration-only='yes' id='d0356b68'/>
<type-decl name='variadic parameter type' id='2c1145c5'/>
<type-decl name='void' id='48b5725f'/>
<var-decl name='symbol_HABU_ADD' type-id='510f09fa' elf-symbol-id='symbol_HABU_ADD'/>
<var-decl name='symbol_HABU_FADD' type-id='510f09fa' elf-symbol-id='symbol_HABU_FADD'/>
<var-decl name='symbol_HABU_GET' type-id='510f09fa' elf-symbol-id='symbol_HABU_GET'/>
<var-decl name='symbol_HABU_INC' type-id='510f09fa' elf-symbol-id='symbol_HABU_INC'/>
<var-decl name='symbol_HABU_PUT' type-id='510f09fa' elf-symbol-id='symbol_HABU_PUT'/>
<var-decl name='symbol__my_pe' type-id='1db260e5' elf-symbol-id='symbol__my_pe'/>
<var-decl name='symbol__num_pes' type-id='1db260e5' elf-symbol-id='symbol__num_pes'/>
<var-decl name='symbol_gasnet_AMPoll' type-id='1db260e5' elf-symbol-id='symbol_gasnet_AMPoll'/>
<var-decl name='symbol_gasnet_ErrorDesc' type-id='36b5e028' elf-symbol-id='symbol_gasnet_ErrorDesc'/>
<var-decl name='symbol_gasnet_ErrorName' type-id='36b5e028' elf-symbol-id='symbol_gasnet_ErrorName'/>
<var-decl name='symbol_gasnet_barrier' type-id='ba83cbff' elf-symbol-id='symbol_gasnet_barrier'/>
<var-decl name='symbol_gasnet_barrier_notify' type-id='d743622a' elf-symbol-id='symbol_gasnet_barrier_notify'/>
<var-decl name='symbol_gasnet_barrier_result' type-id='81436ec0' elf-symbol-id='symbol_gasnet_barrier_result'/>
<var-decl name='symbol_gasnet_barrier_try' type-id='ba83cbff' elf-symbol-id='symbol_gasnet_barrier_try'/>
<var-decl name='symbol_gasnet_barrier_wait' type-id='ba83cbff' elf-symbol-id='symbol_gasnet_barrier_wait'/>
<var-decl name='symbol_gasnet_exit' type-id='03347643' elf-symbol-id='symbol_gasnet_exit'/>
<var-decl name='symbol_gasnet_getMaxGlobalSegmentSize' type-id='0838a535' elf-symbol-id='symbol_gasnet_getMaxGlobalSegmentSize'/>
<var-decl name='symbol_gasnet_getMaxLocalSegmentSize' type-id='0838a535' elf-symbol-id='symbol_gasnet_getMaxLocalSegmentSize'/>
<var-decl name='symbol_gasnet_set_waitmode' type-id='7f416e10' elf-symbol-id='symbol_gasnet_set_waitmode'/>
<var-decl name='symbol_gasnett_checksum' type-id='c3498279' elf-symbol-id='symbol_gasnett_checksum'/>
<var-decl name='symbol_gasnett_cpu_count' type-id='1db260e5' elf-symbol-id='symbol_gasnett_cpu_count'/>
<var-decl name='symbol_gasnett_fatalerror' type-id='03cdb46d' elf-symbol-id='symbol_gasnett_fatalerror'/>
<var-decl name='symbol_gasnett_flush_streams' type-id='953b12f8' elf-symbol-id='symbol_gasnett_flush_streams'/>
<var-decl name='symbol_gasnett_format_number' type-id='ea09a7b4' elf-symbol-id='symbol_gasnett_format_number'/>
<var-decl name='symbol_gasnett_getPhysMemSz' type-id='0ced1757' elf-symbol-id='symbol_gasnett_getPhysMemSz'/>
<var-decl name='symbol_gasnett_getenv' type-id='73d960c5' elf-symbol-id='symbol_gasnett_getenv'/>
<var-decl name='symbol_gasnett_getenv_int_withdefault' type-id='89fd4c4d' elf-symbol-id='symbol_gasnett_getenv_int_withdefault'/>
<var-decl name='symbol_gasnett_getenv_withdefault' type-id='11c9911c' elf-symbol-id='symbol_gasnett_getenv_withdefault'/>
<var-decl name='symbol_gasnett_getenv_yesno_withdefault' type-id='04e86f97' elf-symbol-id='symbol_gasnett_getenv_yesno_withdefault'/>
<var-decl name='symbol_gasnett_gethostname' type-id='e5f872ed' elf-symbol-id='symbol_gasnett_gethostname'/>
<var-decl name='symbol_gasnett_gettimeofday_us' type-id='0838a535' elf-symbol-id='symbol_gasnett_gettimeofday_us'/>
<var-decl name='symbol_gasnett_nsleep' type-id='f02a5e83' elf-symbol-id='symbol_gasnett_nsleep'/>
<var-decl name='symbol_gasnett_parse_int' type-id='d736266a' elf-symbol-id='symbol_gasnett_parse_int'/>
<var-decl name='symbol_gasnett_sched_yield' type-id='953b12f8' elf-symbol-id='symbol_gasnett_sched_yield'/>
<var-decl name='symbol_gasnett_setenv' type-id='1753e85a' elf-symbol-id='symbol_gasnett_setenv'/>
<var-decl name='symbol_gasnett_tick_granularityus' type-id='7af1f923' elf-symbol-id='symbol_gasnett_tick_granularityus'/>
<var-decl name='symbol_gasnett_tick_overheadus' type-id='7af1f923' elf-symbol-id='symbol_gasnett_tick_overheadus'/>
<var-decl name='symbol_gasnett_ticks_now' type-id='0838a535' elf-symbol-id='symbol_gasnett_ticks_now'/>
<var-decl name='symbol_gasnett_unsetenv' type-id='2363ae2b' elf-symbol-id='symbol_gasnett_unsetenv'/>
<var-decl name='symbol_gex_AD_Create' type-id='2b92cc06' elf-symbol-id='symbol_gex_AD_Create'/>
<var-decl name='symbol_gex_AD_Destroy' type-id='8e03ed7a' elf-symbol-id='symbol_gex_AD_Destroy'/>
<var-decl name='symbol_gex_AD_OpNBI_DBL' type-id='e97089ce' elf-symbol-id='symbol_gex_AD_OpNBI_DBL'/>
<var-decl name='symbol_gex_AD_OpNBI_FLT' type-id='5c9ac369' elf-symbol-id='symbol_gex_AD_OpNBI_FLT'/>
<var-decl name='symbol_gex_AD_OpNBI_I32' type-id='56121c32' elf-symbol-id='symbol_gex_AD_OpNBI_I32'/>
<var-decl name='symbol_gex_AD_OpNBI_I64' type-id='4be68c61' elf-symbol-id='symbol_gex_AD_OpNBI_I64'/>
<var-decl name='symbol_gex_AD_OpNBI_U32' type-id='903e68d1' elf-symbol-id='symbol_gex_AD_OpNBI_U32'/>
<var-decl name='symbol_gex_AD_OpNBI_U64' type-id='3813f172' elf-symbol-id='symbol_gex_AD_OpNBI_U64'/>
<var-decl name='symbol_gex_AD_OpNB_DBL' type-id='9941ee95' elf-symbol-id='symbol_gex_AD_OpNB_DBL'/>
<var-decl name='symbol_gex_AD_OpNB_FLT' type-id='cbafd098' elf-symbol-id='symbol_gex_AD_OpNB_FLT'/>
<var-decl name='symbol_gex_AD_OpNB_I32' type-id='446ca49f' elf-symbol-id='symbol_gex_AD_OpNB_I32'/>
<var-decl name='symbol_gex_AD_OpNB_I64' type-id='914214a8' elf-symbol-id='symbol_gex_AD_OpNB_I64'/>
<var-decl name='symbol_gex_AD_OpNB_U32' type-id='46dc212e' elf-symbol-id='symbol_gex_AD_OpNB_U32'/>
<var-decl name='symbol_gex_AD_OpNB_U64' type-id='68ff7eb1' elf-symbol-id='symbol_gex_AD_OpNB_U64'/>
<var-decl name='symbol_gex_AD_QueryCData' type-id='9102280a' elf-symbol-id='symbol_gex_AD_QueryCData'/>
<var-decl name='symbol_gex_AD_QueryDT' type-id='d7de92e6' elf-symbol-id='symbol_gex_AD_QueryDT'/>
<var-decl name='symbol_gex_AD_QueryFlags' type-id='d7de92e6' elf-symbol-id='symbol_gex_AD_QueryFlags'/>
<var-decl name='symbol_gex_AD_QueryOps' type-id='d7de92e6' elf-symbol-id='symbol_gex_AD_QueryOps'/>
<var-decl name='symbol_gex_AD_QueryTM' type-id='833d1145' elf-symbol-id='symbol_gex_AD_QueryTM'/>
<var-decl name='symbol_gex_AD_SetCData' type-id='126815b4' elf-symbol-id='symbol_gex_AD_SetCData'/>
<var-decl name='symbol_gex_AM_CancelReplyLong' type-id='f246bbae' elf-symbol-id='symbol_gex_AM_CancelReplyLong'/>
<var-decl name='symbol_gex_AM_CancelReplyMedium' type-id='f246bbae' elf-symbol-id='symbol_gex_AM_CancelReplyMedium'/>
<var-decl name='symbol_gex_AM_CancelRequestLong' type-id='f246bbae' elf-symbol-id='symbol_gex_AM_CancelRequestLong'/>
<var-decl name='symbol_gex_AM_CancelRequestMedium' type-id='f246bbae' elf-symbol-id='symbol_gex_AM_CancelRequestMedium'/>
<var-decl name='symbol_gex_AM_MaxReplyLong' type-id='30cb4bd8' elf-symbol-id='symbol_gex_AM_MaxReplyLong'/>
<var-decl name='symbol_gex_AM_MaxReplyMedium' type-id='30cb4bd8' elf-symbol-id='symbol_gex_AM_MaxReplyMedium'/>
<var-decl name='symbol_gex_AM_MaxRequestLong' type-id='30cb4bd8' elf-symbol-id='symbol_gex_AM_MaxRequestLong'/>
<var-decl name='symbol_gex_AM_MaxRequestMedium' type-id='30cb4bd8' elf-symbol-id='symbol_gex_AM_MaxRequestMedium'/>
<var-decl name='symbol_gex_AM_PrepareReplyLong' type-id='055a400c' elf-symbol-id='symbol_gex_AM_PrepareReplyLong'/>
<var-decl name='symbol_gex_AM_PrepareReplyMedium' type-id='354e6ed2' elf-symbol-id='symbol_gex_AM_PrepareReplyMedium'/>
<var-decl name='symbol_gex_AM_PrepareRequestLong' type-id='4c53ce3e' elf-symbol-id='symbol_gex_AM_PrepareRequestLong'/>
<var-decl name='symbol_gex_AM_PrepareRequestMedium' type-id='a3c0eebc' elf-symbol-id='symbol_gex_AM_PrepareRequestMedium'/>
<var-decl name='symbol_gex_AM_SrcDescAddr' type-id='ad62a9e1' elf-symbol-id='symbol_gex_AM_SrcDescAddr'/>
<var-decl name='symbol_gex_AM_SrcDescSize' type-id='5fe85bdd' elf-symbol-id='symbol_gex_AM_SrcDescSize'/>
<var-decl name='symbol_gex_Client_QueryCData' type-id='e44f7d83' elf-symbol-id='symbol_gex_Client_QueryCData'/>
<var-decl name='symbol_gex_Client_QueryFlags' type-id='803f534f' elf-symbol-id='symbol_gex_Client_QueryFlags'/>
<var-decl name='symbol_gex_Client_QueryName' type-id='671a9912' elf-symbol-id='symbol_gex_Client_QueryName'/>
<var-decl name='symbol_gex_Client_SetCData' type-id='2df565bf' elf-symbol-id='symbol_gex_Client_SetCData'/>
<var-decl name='symbol_gex_Coll_BarrierNB' type-id='e969c9a5' elf-symbol-id='symbol_gex_Coll_BarrierNB'/>
<var-decl name='symbol_gex_Coll_BroadcastNB' type-id='a61221bd' elf-symbol-id='symbol_gex_Coll_BroadcastNB'/>
<var-decl name='symbol_gex_Coll_ReduceToAllNB' type-id='264f90ac' elf-symbol-id='symbol_gex_Coll_ReduceToAllNB'/>
<var-decl name='symbol_gex_Coll_ReduceToOneNB' type-id='c40dcaa6' elf-symbol-id='symbol_gex_Coll_ReduceToOneNB'/>
<var-decl name='symbol_gex_EP_QueryBoundSegmentNB' type-id='f2fa1422' elf-symbol-id='symbol_gex_EP_QueryBoundSegmentNB'/>
<var-decl name='symbol_gex_EP_QueryCData' type-id='d84db995' elf-symbol-id='symbol_gex_EP_QueryCData'/>
<var-decl name='symbol_gex_EP_QueryClient' type-id='2f01585c' elf-symbol-id='symbol_gex_EP_QueryClient'/>
<var-decl name='symbol_gex_EP_QueryFlags' type-id='8ede72f2' elf-symbol-id='symbol_gex_EP_QueryFlags'/>
<var-decl name='symbol_gex_EP_QueryIndex' type-id='8ede72f1' elf-symbol-id='symbol_gex_EP_QueryIndex'/>
<var-decl name='symbol_gex_EP_QuerySegment' type-id='34f0736c' elf-symbol-id='symbol_gex_EP_QuerySegment'/>
<var-decl name='symbol_gex_EP_RegisterHandlers' type-id='6f9a844f' elf-symbol-id='symbol_gex_EP_RegisterHandlers'/>
<var-decl name='symbol_gex_EP_SetCData' type-id='4f422a79' elf-symbol-id='symbol_gex_EP_SetCData'/>
<var-decl name='symbol_gex_Event_QueryLeaf' type-id='e216f010' elf-symbol-id='symbol_gex_Event_QueryLeaf'/>
<var-decl name='symbol_gex_Event_Test' type-id='e94a7e83' elf-symbol-id='symbol_gex_Event_Test'/>
<var-decl name='symbol_gex_Event_TestAll' type-id='067a2b5b' elf-symbol-id='symbol_gex_Event_TestAll'/>
<var-decl name='symbol_gex_Event_TestSome' type-id='067a2b5b' elf-symbol-id='symbol_gex_Event_TestSome'/>
<var-decl name='symbol_gex_Event_Wait' type-id='252b695c' elf-symbol-id='symbol_gex_Event_Wait'/>
<var-decl name='symbol_gex_Event_WaitAll' type-id='845c14d6' elf-symbol-id='symbol_gex_Event_WaitAll'/>
<var-decl name='symbol_gex_Event_WaitSome' type-id='845c14d6' elf-symbol-id='symbol_gex_Event_WaitSome'/>
<var-decl name='symbol_gex_HSL_Destroy' type-id='d43c5bbf' elf-symbol-id='symbol_gex_HSL_Destroy'/>
<var-decl name='symbol_gex_HSL_Init' type-id='d43c5bbf' elf-symbol-id='symbol_gex_HSL_Init'/>
<var-decl name='symbol_gex_HSL_Lock' type-id='d43c5bbf' elf-symbol-id='symbol_gex_HSL_Lock'/>
<var-decl name='symbol_gex_HSL_Trylock' type-id='81a73632' elf-symbol-id='symbol_gex_HSL_Trylock'/>
<var-decl name='symbol_gex_HSL_Unlock' type-id='d43c5bbf' elf-symbol-id='symbol_gex_HSL_Unlock'/>
<var-decl name='symbol_gex_NBI_BeginAccessRegion' type-id='4a84e7de' elf-symbol-id='symbol_gex_NBI_BeginAccessRegion'/>
<var-decl name='symbol_gex_NBI_EndAccessRegion' type-id='f7f7baec' elf-symbol-id='symbol_gex_NBI_EndAccessRegion'/>
<var-decl name='symbol_gex_NBI_Test' type-id='0f094131' elf-symbol-id='symbol_gex_NBI_Test'/>
<var-decl name='symbol_gex_NBI_Wait' type-id='a62a6fdc' elf-symbol-id='symbol_gex_NBI_Wait'/>
<var-decl name='symbol_gex_RMA_GetBlocking' type-id='518f7f12' elf-symbol-id='symbol_gex_RMA_GetBlocking'/>
<var-decl name='symbol_gex_RMA_GetBlockingVal' type-id='c263740f' elf-symbol-id='symbol_gex_RMA_GetBlockingVal'/>
<var-decl name='symbol_gex_RMA_GetNB' type-id='792639a5' elf-symbol-id='symbol_gex_RMA_GetNB'/>
<var-decl name='symbol_gex_RMA_GetNBI' type-id='518f7f12' elf-symbol-id='symbol_gex_RMA_GetNBI'/>
<var-decl name='symbol_gex_RMA_PutBlocking' type-id='b7ccaec6' elf-symbol-id='symbol_gex_RMA_PutBlocking'/>
<var-decl name='symbol_gex_RMA_PutBlockingVal' type-id='1324a40e' elf-symbol-id='symbol_gex_RMA_PutBlockingVal'/>
<var-decl name='symbol_gex_RMA_PutNB' type-id='54dd07e3' elf-symbol-id='symbol_gex_RMA_PutNB'/>
<var-decl name='symbol_gex_RMA_PutNBI' type-id='6062a304' elf-symbol-id='symbol_gex_RMA_PutNBI'/>
<var-decl name='symbol_gex_RMA_PutNBIVal' type-id='1324a40e' elf-symbol-id='symbol_gex_RMA_PutNBIVal'/>
<var-decl name='symbol_gex_RMA_PutNBVal' type-id='76e2e2fb' elf-symbol-id='symbol_gex_RMA_PutNBVal'/>
<var-decl name='symbol_gex_Segment_Attach' type-id='dbe65ac3' elf-symbol-id='symbol_gex_Segment_Attach'/>
<var-decl name='symbol_gex_Segment_QueryAddr' type-id='7435deb3' elf-symbol-id='symbol_gex_Segment_QueryAddr'/>
<var-decl name='symbol_gex_Segment_QueryBound' type-id='1450973f' elf-symbol-id='symbol_gex_Segment_QueryBound'/>
<var-decl name='symbol_gex_Segment_QueryCData' type-id='7435deb3' elf-symbol-id='symbol_gex_Segment_QueryCData'/>
<var-decl name='symbol_gex_Segment_QueryClient' type-id='d06a1638' elf-symbol-id='symbol_gex_Segment_QueryClient'/>
<var-decl name='symbol_gex_Segment_QueryFlags' type-id='ca73f8d7' elf-symbol-id='symbol_gex_Segment_QueryFlags'/>
<var-decl name='symbol_gex_Segment_QuerySize' type-id='ca73f8d8' elf-symbol-id='symbol_gex_Segment_QuerySize'/>
<var-decl name='symbol_gex_Segment_SetCData' type-id='9d6d172f' elf-symbol-id='symbol_gex_Segment_SetCData'/>
<var-decl name='symbol_gex_System_GetVerboseErrors' type-id='1db260e5' elf-symbol-id='symbol_gex_System_GetVerboseErrors'/>
<var-decl name='symbol_gex_System_QueryHiddenAMConcurrencyLevel' type-id='1db260e5' elf-symbol-id='symbol_gex_System_QueryHiddenAMConcurrencyLevel'/>
<var-decl name='symbol_gex_System_QueryHostInfo' type-id='3373a8c0' elf-symbol-id='symbol_gex_System_QueryHostInfo'/>
<var-decl name='symbol_gex_System_QueryJobRank' type-id='0838a534' elf-symbol-id='symbol_gex_System_QueryJobRank'/>
<var-decl name='symbol_gex_System_QueryJobSize' type-id='0838a534' elf-symbol-id='symbol_gex_System_QueryJobSize'/>
<var-decl name='symbol_gex_System_QueryMaxThreads' type-id='0838a535' elf-symbol-id='symbol_gex_System_QueryMaxThreads'/>
<var-decl name='symbol_gex_System_QueryMyPosition' type-id='30682a64' elf-symbol-id='symbol_gex_System_QueryMyPosition'/>
<var-decl name='symbol_gex_System_QueryNbrhdInfo' type-id='3373a8c0' elf-symbol-id='symbol_gex_System_QueryNbrhdInfo'/>
<var-decl name='symbol_gex_System_QueryProgressThreads' type-id='201c7152' elf-symbol-id='symbol_gex_System_QueryProgressThreads'/>
<var-decl name='symbol_gex_System_SetVerboseErrors' type-id='03347643' elf-symbol-id='symbol_gex_System_SetVerboseErrors'/>
<var-decl name='symbol_gex_TM_Create' type-id='e16a3ba6' elf-symbol-id='symbol_gex_TM_Create'/>
<var-decl name='symbol_gex_TM_Destroy' type-id='bbe4a077' elf-symbol-id='symbol_gex_TM_Destroy'/>
<var-decl name='symbol_gex_TM_Pair' type-id='fac18c00' elf-symbol-id='symbol_gex_TM_Pair'/>
<var-decl name='symbol_gex_TM_QueryCData' type-id='dafa291d' elf-symbol-id='symbol_gex_TM_QueryCData'/>
<var-decl name='symbol_gex_TM_QueryClient' type-id='98e4cb08' elf-symbol-id='symbol_gex_TM_QueryClient'/>
<var-decl name='symbol_gex_TM_QueryEP' type-id='9d5a2bce' elf-symbol-id='symbol_gex_TM_QueryEP'/>
<var-decl name='symbol_gex_TM_QueryFlags' type-id='dd85ee81' elf-symbol-id='symbol_gex_TM_QueryFlags'/>
<var-decl name='symbol_gex_TM_QueryRank' type-id='dd85ee81' elf-symbol-id='symbol_gex_TM_QueryRank'/>
<var-decl name='symbol_gex_TM_QuerySize' type-id='dd85ee81' elf-symbol-id='symbol_gex_TM_QuerySize'/>
<var-decl name='symbol_gex_TM_SetCData' type-id='889db531' elf-symbol-id='symbol_gex_TM_SetCData'/>
<var-decl name='symbol_gex_TM_Split' type-id='7f8c9a3e' elf-symbol-id='symbol_gex_TM_Split'/>
<var-decl name='symbol_gex_TM_TranslateJobrankToRank' type-id='3701a23b' elf-symbol-id='symbol_gex_TM_TranslateJobrankToRank'/>
<var-decl name='symbol_gex_TM_TranslateRankToEP' type-id='a13f2d84' elf-symbol-id='symbol_gex_TM_TranslateRankToEP'/>
<var-decl name='symbol_gex_TM_TranslateRankToJobrank' type-id='3701a23b' elf-symbol-id='symbol_gex_TM_TranslateRankToJobrank'/>
<var-decl name='symbol_gex_Token_Info' type-id='e5410e1b' elf-symbol-id='symbol_gex_Token_Info'/>
<var-decl name='symbol_gex_Token_MaxReplyLong' type-id='80de2748' elf-symbol-id='symbol_gex_Token_MaxReplyLong'/>
<var-decl name='symbol_gex_Token_MaxReplyMedium' type-id='80de2748' elf-symbol-id='symbol_gex_Token_MaxReplyMedium'/>
<var-decl name='symbol_gex_impl_CommitReplyLong' type-id='147632a6' elf-symbol-id='symbol_gex_impl_CommitReplyLong'/>
<var-decl name='symbol_gex_impl_CommitReplyMedium' type-id='08a47984' elf-symbol-id='symbol_gex_impl_CommitReplyMedium'/>
<var-decl name='symbol_gex_impl_CommitRequestLong' type-id='147632a6' elf-symbol-id='symbol_gex_impl_CommitRequestLong'/>
<var-decl name='symbol_gex_impl_CommitRequestMedium' type-id='08a47984' elf-symbol-id='symbol_gex_impl_CommitRequestMedium'/>
<var-decl name='symbol_gex_impl_ReplyLong' type-id='cec97c56' elf-symbol-id='symbol_gex_impl_ReplyLong'/>
<var-decl name='symbol_gex_impl_ReplyMedium' type-id='7e367974' elf-symbol-id='symbol_gex_impl_ReplyMedium'/>
<var-decl name='symbol_gex_impl_ReplyShort' type-id='437e035e' elf-symbol-id='symbol_gex_impl_ReplyShort'/>
<var-decl name='symbol_gex_impl_RequestLong' type-id='022ef818' elf-symbol-id='symbol_gex_impl_RequestLong'/>
<var-decl name='symbol_gex_impl_RequestMedium' type-id='35b987e6' elf-symbol-id='symbol_gex_impl_RequestMedium'/>
<var-decl name='symbol_gex_impl_RequestShort' type-id='f4ac5d1c' elf-symbol-id='symbol_gex_impl_RequestShort'/>
<var-decl name='symbol_gex_impl_init' type-id='65e71660' elf-symbol-id='symbol_gex_impl_init'/>
<var-decl name='symbol_gex_impl_wait_begin' type-id='953b12f8' elf-symbol-id='symbol_gex_impl_wait_begin'/>
<var-decl name='symbol_gex_impl_wait_step' type-id='953b12f8' elf-symbol-id='symbol_gex_impl_wait_step'/>
<var-decl name='symbol_habu_barrier' type-id='03347643' elf-symbol-id='symbol_habu_barrier'/>
<var-decl name='symbol_habu_fop' type-id='bf633964' elf-symbol-id='symbol_habu_fop'/>
<var-decl name='symbol_habu_get_max_contexts' type-id='1db260e5' elf-symbol-id='symbol_habu_get_max_contexts'/>
<var-decl name='symbol_habu_get_num_contexts' type-id='1db260e5' elf-symbol-id='symbol_habu_get_num_contexts'/>
<var-decl name='symbol_habu_getv' type-id='ec8cbee0' elf-symbol-id='symbol_habu_getv'/>
<var-decl name='symbol_habu_handle_to_pointer' type-id='37db55c7' elf-symbol-id='symbol_habu_handle_to_pointer'/>
<var-decl name='symbol_habu_init' type-id='7f416e10' elf-symbol-id='symbol_habu_init'/>
<var-decl name='symbol_habu_local_reference' type-id='b419c80f' elf-symbol-id='symbol_habu_local_reference'/>
<var-decl name='symbol_habu_op' type-id='9d767a05' elf-symbol-id='symbol_habu_op'/>
<var-decl name='symbol_habu_poll' type-id='7f416e11' elf-symbol-id='symbol_habu_poll'/>
<var-decl name='symbol_habu_putv' type-id='150d35ff' elf-symbol-id='symbol_habu_putv'/>
<var-decl name='symbol_habu_register_fop' type-id='74268f95' elf-symbol-id='symbol_habu_register_fop'/>
<var-decl name='symbol_habu_register_memory' type-id='5bf11813' elf-symbol-id='symbol_habu_register_memory'/>
<var-decl name='symbol_habu_register_op' type-id='29c5fee4' elf-symbol-id='symbol_habu_register_op'/>
<var-decl name='symbol_habu_set_num_contexts' type-id='03347643' elf-symbol-id='symbol_habu_set_num_contexts'/>
<var-decl name='symbol_habu_sizeof_item' type-id='59b744a0' elf-symbol-id='symbol_habu_sizeof_item'/>
<var-decl name='symbol_habu_stats' type-id='03347643' elf-symbol-id='symbol_habu_stats'/>
<var-decl name='symbol_habu_unregister_fop' type-id='068bafb7' elf-symbol-id='symbol_habu_unregister_fop'/>
<var-decl name='symbol_habu_unregister_memory' type-id='068bafb7' elf-symbol-id='symbol_habu_unregister_memory'/>
<var-decl name='symbol_habu_unregister_op' type-id='068bafb7' elf-symbol-id='symbol_habu_unregister_op'/>
<var-decl name='symbol_p_my_pe' type-id='1db260e5' elf-symbol-id='symbol_p_my_pe'/>
<var-decl name='symbol_p_num_pes' type-id='1db260e5' elf-symbol-id='symbol_p_num_pes'/>
<var-decl name='symbol_peal_allgather' type-id='0825e828' elf-symbol-id='symbol_peal_allgather'/>
<var-decl name='symbol_peal_alloc' type-id='8f2ba2b2' elf-symbol-id='symbol_peal_alloc'/>
<var-decl name='symbol_peal_allreduce' type-id='db942fd9' elf-symbol-id='symbol_peal_allreduce'/>
<var-decl name='symbol_peal_array_register' type-id='c79f9c1a' elf-symbol-id='symbol_peal_array_register'/>
<var-decl name='symbol_peal_array_unregister' type-id='a30b8c00' elf-symbol-id='symbol_peal_array_unregister'/>
<var-decl name='symbol_peal_atomic' type-id='16b7906e' elf-symbol-id='symbol_peal_atomic'/>
<var-decl name='symbol_peal_barrier' type-id='cbfd0b76' elf-symbol-id='symbol_peal_barrier'/>
<var-decl name='symbol_peal_broadcast' type-id='a4b27855' elf-symbol-id='symbol_peal_broadcast'/>
<var-decl name='symbol_peal_buffer_alloc' type-id='0dd51c2c' elf-symbol-id='symbol_peal_buffer_alloc'/>
<var-decl name='symbol_peal_buffer_free' type-id='f234ea0e' elf-symbol-id='symbol_peal_buffer_free'/>
<var-decl name='symbol_peal_buffer_test' type-id='f234ea0e' elf-symbol-id='symbol_peal_buffer_test'/>
<var-decl name='symbol_peal_bulk_issue' type-id='2006ee3d' elf-symbol-id='symbol_peal_bulk_issue'/>
<var-decl name='symbol_peal_completion_string' type-id='19375801' elf-symbol-id='symbol_peal_completion_string'/>
<var-decl name='symbol_peal_connection_close' type-id='796de505' elf-symbol-id='symbol_peal_connection_close'/>
<var-decl name='symbol_peal_connection_commit' type-id='b7d92fa7' elf-symbol-id='symbol_peal_connection_commit'/>
<var-decl name='symbol_peal_connection_ended_orderly' type-id='cbdff376' elf-symbol-id='symbol_peal_connection_ended_orderly'/>
<var-decl name='symbol_peal_connection_open' type-id='18574504' elf-symbol-id='symbol_peal_connection_open'/>
<var-decl name='symbol_peal_connection_receive' type-id='0bd76c0c' elf-symbol-id='symbol_peal_connection_receive'/>
<var-decl name='symbol_peal_connection_receive_in_place' type-id='ad470908' elf-symbol-id='symbol_peal_connection_receive_in_place'/>
<var-decl name='symbol_peal_connection_release' type-id='4a493f73' elf-symbol-id='symbol_peal_connection_release'/>
<var-decl name='symbol_peal_connection_reserve' type-id='0f198340' elf-symbol-id='symbol_peal_connection_reserve'/>
<var-decl name='symbol_peal_connection_route_of' type-id='4857e59c' elf-symbol-id='symbol_peal_connection_route_of'/>
<var-decl name='symbol_peal_connection_send' type-id='f3b4ff7a' elf-symbol-id='symbol_peal_connection_send'/>
<var-decl name='symbol_peal_context_barrier' type-id='41adbe01' elf-symbol-id='symbol_peal_context_barrier'/>
<var-decl name='symbol_peal_context_phase' type-id='0ced1757' elf-symbol-id='symbol_peal_context_phase'/>
<var-decl name='symbol_peal_context_poll' type-id='41adbe01' elf-symbol-id='symbol_peal_context_poll'/>
<var-decl name='symbol_peal_contexts_set' type-id='41adbe01' elf-symbol-id='symbol_peal_contexts_set'/>
<var-decl name='symbol_peal_device_close' type-id='d1af2453' elf-symbol-id='symbol_peal_device_close'/>
<var-decl name='symbol_peal_device_describe' type-id='7a9798ec' elf-symbol-id='symbol_peal_device_describe'/>
<var-decl name='symbol_peal_device_open' type-id='b756db3d' elf-symbol-id='symbol_peal_device_open'/>
<var-decl name='symbol_peal_exchange' type-id='84ef717b' elf-symbol-id='symbol_peal_exchange'/>
<var-decl name='symbol_peal_exchange_by_pe' type-id='ddace63c' elf-symbol-id='symbol_peal_exchange_by_pe'/>
<var-decl name='symbol_peal_exclusive_scan' type-id='db942fd9' elf-symbol-id='symbol_peal_exclusive_scan'/>
<var-decl name='symbol_peal_fetch' type-id='fe7e897a' elf-symbol-id='symbol_peal_fetch'/>
<var-decl name='symbol_peal_fetch_many' type-id='e20ef81e' elf-symbol-id='symbol_peal_fetch_many'/>
<var-decl name='symbol_peal_finalize' type-id='cbfd0b76' elf-symbol-id='symbol_peal_finalize'/>
<var-decl name='symbol_peal_flush' type-id='41adbe01' elf-symbol-id='symbol_peal_flush'/>
<var-decl name='symbol_peal_flush_all' type-id='cbfd0b76' elf-symbol-id='symbol_peal_flush_all'/>
<var-decl name='symbol_peal_free' type-id='ae2a1514' elf-symbol-id='symbol_peal_free'/>
<var-decl name='symbol_peal_gather_to' type-id='73e25d5d' elf-symbol-id='symbol_peal_gather_to'/>
<var-decl name='symbol_peal_get' type-id='ba1095bb' elf-symbol-id='symbol_peal_get'/>
<var-decl name='symbol_peal_get_block' type-id='f8e4c613' elf-symbol-id='symbol_peal_get_block'/>
<var-decl name='symbol_peal_global_index' type-id='1d96e5ef' elf-symbol-id='symbol_peal_global_index'/>
<var-decl name='symbol_peal_handler_register' type-id='ef14021e' elf-symbol-id='symbol_peal_handler_register'/>
<var-decl name='symbol_peal_handler_unregister' type-id='a30b8c00' elf-symbol-id='symbol_peal_handler_unregister'/>
<var-decl name='symbol_peal_init' type-id='cbfd0b76' elf-symbol-id='symbol_peal_init'/>
<var-decl name='symbol_peal_invoke' type-id='a56af54c' elf-symbol-id='symbol_peal_invoke'/>
<var-decl name='symbol_peal_locate' type-id='d033be7c' elf-symbol-id='symbol_peal_locate'/>
<var-decl name='symbol_peal_mailbox_address' type-id='273468a3' elf-symbol-id='symbol_peal_mailbox_address'/>
<var-decl name='symbol_peal_mailbox_close' type-id='692a6265' elf-symbol-id='symbol_peal_mailbox_close'/>
<var-decl name='symbol_peal_mailbox_commit' type-id='a7168a1d' elf-symbol-id='symbol_peal_mailbox_commit'/>
<var-decl name='symbol_peal_mailbox_drop' type-id='a41d0807' elf-symbol-id='symbol_peal_mailbox_drop'/>
<var-decl name='symbol_peal_mailbox_fd' type-id='d475c3c4' elf-symbol-id='symbol_peal_mailbox_fd'/>
<var-decl name='symbol_peal_mailbox_listen' type-id='4b159fd5' elf-symbol-id='symbol_peal_mailbox_listen'/>
<var-decl name='symbol_peal_mailbox_receive' type-id='5cc1e20b' elf-symbol-id='symbol_peal_mailbox_receive'/>
<var-decl name='symbol_peal_mailbox_receive_in_place' type-id='5cc1e20b' elf-symbol-id='symbol_peal_mailbox_receive_in_place'/>
<var-decl name='symbol_peal_mailbox_reply' type-id='53f50b99' elf-symbol-id='symbol_peal_mailbox_reply'/>
<var-decl name='symbol_peal_mailbox_reserve' type-id='1bde976b' elf-symbol-id='symbol_peal_mailbox_reserve'/>
<var-decl name='symbol_peal_map_clear' type-id='a30b8c00' elf-symbol-id='symbol_peal_map_clear'/>
<var-decl name='symbol_peal_map_create' type-id='507d71c8' elf-symbol-id='symbol_peal_map_create'/>
<var-decl name='symbol_peal_map_destroy' type-id='a30b8c00' elf-symbol-id='symbol_peal_map_destroy'/>
<var-decl name='symbol_peal_map_find' type-id='85e51172' elf-symbol-id='symbol_peal_map_find'/>
<var-decl name='symbol_peal_map_find_many' type-id='ba1e1344' elf-symbol-id='symbol_peal_map_find_many'/>
<var-decl name='symbol_peal_map_for_each' type-id='59cf2d68' elf-symbol-id='symbol_peal_map_for_each'/>
<var-decl name='symbol_peal_map_owner' type-id='3be444f1' elf-symbol-id='symbol_peal_map_owner'/>
<var-decl name='symbol_peal_map_size' type-id='762fbbbb' elf-symbol-id='symbol_peal_map_size'/>
<var-decl name='symbol_peal_map_top' type-id='485f6ce6' elf-symbol-id='symbol_peal_map_top'/>
<var-decl name='symbol_peal_map_update' type-id='70af5dbf' elf-symbol-id='symbol_peal_map_update'/>
<var-decl name='symbol_peal_map_update_many' type-id='88ea93a9' elf-symbol-id='symbol_peal_map_update_many'/>
<var-decl name='symbol_peal_my_pe' type-id='1db260e5' elf-symbol-id='symbol_peal_my_pe'/>
<var-decl name='symbol_peal_n_pes' type-id='1db260e5' elf-symbol-id='symbol_peal_n_pes'/>
<var-decl name='symbol_peal_progress' type-id='cbfd0b76' elf-symbol-id='symbol_peal_progress'/>
<var-decl name='symbol_peal_put' type-id='ba1095bb' elf-symbol-id='symbol_peal_put'/>
<var-decl name='symbol_peal_put_block' type-id='5403f905' elf-symbol-id='symbol_peal_put_block'/>
<var-decl name='symbol_peal_queue_count' type-id='b884c72b' elf-symbol-id='symbol_peal_queue_count'/>
<var-decl name='symbol_peal_queue_create' type-id='f976c595' elf-symbol-id='symbol_peal_queue_create'/>
<var-decl name='symbol_peal_queue_destroy' type-id='1b667258' elf-symbol-id='symbol_peal_queue_destroy'/>
<var-decl name='symbol_peal_queue_execute' type-id='3ca49bb6' elf-symbol-id='symbol_peal_queue_execute'/>
<var-decl name='symbol_peal_queue_flush' type-id='966d1e7d' elf-symbol-id='symbol_peal_queue_flush'/>
<var-decl name='symbol_peal_queue_on_gpu' type-id='e232b454' elf-symbol-id='symbol_peal_queue_on_gpu'/>
<var-decl name='symbol_peal_queue_read' type-id='85fc3e08' elf-symbol-id='symbol_peal_queue_read'/>
<var-decl name='symbol_peal_queue_submit' type-id='01276ac9' elf-symbol-id='symbol_peal_queue_submit'/>
<var-decl name='symbol_peal_queue_test' type-id='d3818e49' elf-symbol-id='symbol_peal_queue_test'/>
<var-decl name='symbol_peal_queue_wait' type-id='d3818e49' elf-symbol-id='symbol_peal_queue_wait'/>
<var-decl name='symbol_peal_queue_write' type-id='85fc3e08' elf-symbol-id='symbol_peal_queue_write'/>
<var-decl name='symbol_peal_region_atomic' type-id='4b9f9aa2' elf-symbol-id='symbol_peal_region_atomic'/>
<var-decl name='symbol_peal_region_get' type-id='4b3200ed' elf-symbol-id='symbol_peal_region_get'/>
<var-decl name='symbol_peal_region_put' type-id='4b3200ed' elf-symbol-id='symbol_peal_region_put'/>
<var-decl name='symbol_peal_region_register' type-id='00ca565c' elf-symbol-id='symbol_peal_region_register'/>
<var-decl name='symbol_peal_region_unregister' type-id='b7f12e1f' elf-symbol-id='symbol_peal_region_unregister'/>
<var-decl name='symbol_peal_reply' type-id='5ea51b3a' elf-symbol-id='symbol_peal_reply'/>
<var-decl name='symbol_peal_request_test' type-id='19d04cb6' elf-symbol-id='symbol_peal_request_test'/>
<var-decl name='symbol_peal_request_wait' type-id='19d04cb6' elf-symbol-id='symbol_peal_request_wait'/>
<var-decl name='symbol_peal_result_free' type-id='6f9e82f0' elf-symbol-id='symbol_peal_result_free'/>
<var-decl name='symbol_peal_scan' type-id='db942fd9' elf-symbol-id='symbol_peal_scan'/>
<var-decl name='symbol_peal_sort' type-id='54570950' elf-symbol-id='symbol_peal_sort'/>
<var-decl name='symbol_peal_status_string' type-id='d637b725' elf-symbol-id='symbol_peal_status_string'/>
<var-decl name='symbol_peal_stream_create' type-id='82c5a558' elf-symbol-id='symbol_peal_stream_create'/>
<var-decl name='symbol_peal_stream_destroy' type-id='a30b8c00' elf-symbol-id='symbol_peal_stream_destroy'/>
<var-decl name='symbol_peal_stream_send' type-id='33b876e6' elf-symbol-id='symbol_peal_stream_send'/>
<var-decl name='symbol_peal_stream_send_many' type-id='4b4bb9f7' elf-symbol-id='symbol_peal_stream_send_many'/>
<var-decl name='symbol_peal_typed_gather' type-id='fd77f169' elf-symbol-id='symbol_peal_typed_gather'/>
<var-decl name='symbol_peal_typed_scatter' type-id='e2f24b72' elf-symbol-id='symbol_peal_typed_scatter'/>
<var-decl name='symbol_peal_typed_scatter_value' type-id='1078a4af' elf-symbol-id='symbol_peal_typed_scatter_value'/>
<var-decl name='symbol_peal_typed_update' type-id='6cac4705' elf-symbol-id='symbol_peal_typed_update'/>
<var-decl name='symbol_peal_update' type-id='f08f812c' elf-symbol-id='symbol_peal_update'/>
<var-decl name='symbol_peal_update_many' type-id='ad17fe18' elf-symbol-id='symbol_peal_update_many'/>
<var-decl name='symbol_peal_version' type-id='e5f872ed' elf-symbol-id='symbol_peal_version'/>
<var-decl name='symbol_pshfree' type-id='b7f9d8e6' elf-symbol-id='symbol_pshfree'/>
<var-decl name='symbol_pshmalloc' type-id='7fe259ce' elf-symbol-id='symbol_pshmalloc'/>
<var-decl name='symbol_pshmemalign' type-id='480749ec' elf-symbol-id='symbol_pshmemalign'/>
<var-decl name='symbol_pshrealloc' type-id='0bc7c9b4' elf-symbol-id='symbol_pshrealloc'/>
<var-decl name='symbol_pstart_pes' type-id='03347643' elf-symbol-id='symbol_pstart_pes'/>
<var-decl name='symbol_shfree' type-id='b7f9d8e6' elf-symbol-id='symbol_shfree'/>
<var-decl name='symbol_shmalloc' type-id='7fe259ce' elf-symbol-id='symbol_shmalloc'/>
<var-decl name='symbol_shmem_addr_accessible' type-id='dbff155c' elf-symbol-id='symbol_shmem_addr_accessible'/>
<var-decl name='symbol_shmem_align' type-id='480749ec' elf-symbol-id='symbol_shmem_align'/>
<var-decl name='symbol_shmem_alltoall32' type-id='256b416e' elf-symbol-id='symbol_shmem_alltoall32'/>
<var-decl name='symbol_shmem_alltoall64' type-id='256b416e' elf-symbol-id='symbol_shmem_alltoall64'/>
<var-decl name='symbol_shmem_alltoallmem' type-id='4326686c' elf-symbol-id='symbol_shmem_alltoallmem'/>
<var-decl name='symbol_shmem_alltoalls32' type-id='babbd430' elf-symbol-id='symbol_shmem_alltoalls32'/>
<var-decl name='symbol_shmem_alltoalls64' type-id='babbd430' elf-symbol-id='symbol_shmem_alltoalls64'/>
<var-decl name='symbol_shmem_alltoallsmem' type-id='81d45276' elf-symbol-id='symbol_shmem_alltoallsmem'/>
<var-decl name='symbol_shmem_barrier' type-id='e282eb68' elf-symbol-id='symbol_shmem_barrier'/>
<var-decl name='symbol_shmem_barrier_all' type-id='953b12f8' elf-symbol-id='symbol_shmem_barrier_all'/>
<var-decl name='symbol_shmem_broadcast32' type-id='ee05ab17' elf-symbol-id='symbol_shmem_broadcast32'/>
<var-decl name='symbol_shmem_broadcast64' type-id='ee05ab17' elf-symbol-id='symbol_shmem_broadcast64'/>
<var-decl name='symbol_shmem_broadcastmem' type-id='6298a86b' elf-symbol-id='symbol_shmem_broadcastmem'/>
<var-decl name='symbol_shmem_calloc' type-id='480749ec' elf-symbol-id='symbol_shmem_calloc'/>
<var-decl name='symbol_shmem_clear_cache_inv' type-id='953b12f8' elf-symbol-id='symbol_shmem_clear_cache_inv'/>
<var-decl name='symbol_shmem_clear_cache_line_inv' type-id='b7f9d8e6' elf-symbol-id='symbol_shmem_clear_cache_line_inv'/>
<var-decl name='symbol_shmem_clear_lock' type-id='6a22c59e' elf-symbol-id='symbol_shmem_clear_lock'/>
<var-decl name='symbol_shmem_collect32' type-id='256b416e' elf-symbol-id='symbol_shmem_collect32'/>
<var-decl name='symbol_shmem_collect64' type-id='256b416e' elf-symbol-id='symbol_shmem_collect64'/>
<var-decl name='symbol_shmem_collectmem' type-id='4326686c' elf-symbol-id='symbol_shmem_collectmem'/>
<var-decl name='symbol_shmem_ctx_create' type-id='330b46f9' elf-symbol-id='symbol_shmem_ctx_create'/>
<var-decl name='symbol_shmem_ctx_destroy' type-id='b5b400e9' elf-symbol-id='symbol_shmem_ctx_destroy'/>
<var-decl name='symbol_shmem_ctx_fence' type-id='b5b400e9' elf-symbol-id='symbol_shmem_ctx_fence'/>
<var-decl name='symbol_shmem_ctx_get128' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get128'/>
<var-decl name='symbol_shmem_ctx_get128_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get128_nbi'/>
<var-decl name='symbol_shmem_ctx_get16' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get16'/>
<var-decl name='symbol_shmem_ctx_get16_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get16_nbi'/>
<var-decl name='symbol_shmem_ctx_get32' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get32'/>
<var-decl name='symbol_shmem_ctx_get32_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get32_nbi'/>
<var-decl name='symbol_shmem_ctx_get64' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get64'/>
<var-decl name='symbol_shmem_ctx_get64_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get64_nbi'/>
<var-decl name='symbol_shmem_ctx_get8' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get8'/>
<var-decl name='symbol_shmem_ctx_get8_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_get8_nbi'/>
<var-decl name='symbol_shmem_ctx_get_team' type-id='b501e317' elf-symbol-id='symbol_shmem_ctx_get_team'/>
<var-decl name='symbol_shmem_ctx_getmem' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_getmem'/>
<var-decl name='symbol_shmem_ctx_getmem_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_getmem_nbi'/>
<var-decl name='symbol_shmem_ctx_ibget128' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibget128'/>
<var-decl name='symbol_shmem_ctx_ibget16' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibget16'/>
<var-decl name='symbol_shmem_ctx_ibget32' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibget32'/>
<var-decl name='symbol_shmem_ctx_ibget64' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibget64'/>
<var-decl name='symbol_shmem_ctx_ibget8' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibget8'/>
<var-decl name='symbol_shmem_ctx_ibput128' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibput128'/>
<var-decl name='symbol_shmem_ctx_ibput16' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibput16'/>
<var-decl name='symbol_shmem_ctx_ibput32' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibput32'/>
<var-decl name='symbol_shmem_ctx_ibput64' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibput64'/>
<var-decl name='symbol_shmem_ctx_ibput8' type-id='64d2b8ae' elf-symbol-id='symbol_shmem_ctx_ibput8'/>
<var-decl name='symbol_shmem_ctx_iget128' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iget128'/>
<var-decl name='symbol_shmem_ctx_iget16' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iget16'/>
<var-decl name='symbol_shmem_ctx_iget32' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iget32'/>
<var-decl name='symbol_shmem_ctx_iget64' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iget64'/>
<var-decl name='symbol_shmem_ctx_iget8' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iget8'/>
<var-decl name='symbol_shmem_ctx_iput128' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iput128'/>
<var-decl name='symbol_shmem_ctx_iput16' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iput16'/>
<var-decl name='symbol_shmem_ctx_iput32' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iput32'/>
<var-decl name='symbol_shmem_ctx_iput64' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iput64'/>
<var-decl name='symbol_shmem_ctx_iput8' type-id='378543fc' elf-symbol-id='symbol_shmem_ctx_iput8'/>
<var-decl name='symbol_shmem_ctx_pe_quiet' type-id='c05f93b7' elf-symbol-id='symbol_shmem_ctx_pe_quiet'/>
<var-decl name='symbol_shmem_ctx_put128' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put128'/>
<var-decl name='symbol_shmem_ctx_put128_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put128_nbi'/>
<var-decl name='symbol_shmem_ctx_put128_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put128_signal'/>
<var-decl name='symbol_shmem_ctx_put128_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put128_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_put16' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put16'/>
<var-decl name='symbol_shmem_ctx_put16_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put16_nbi'/>
<var-decl name='symbol_shmem_ctx_put16_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put16_signal'/>
<var-decl name='symbol_shmem_ctx_put16_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put16_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_put32' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put32'/>
<var-decl name='symbol_shmem_ctx_put32_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put32_nbi'/>
<var-decl name='symbol_shmem_ctx_put32_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put32_signal'/>
<var-decl name='symbol_shmem_ctx_put32_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put32_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_put64' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put64'/>
<var-decl name='symbol_shmem_ctx_put64_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put64_nbi'/>
<var-decl name='symbol_shmem_ctx_put64_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put64_signal'/>
<var-decl name='symbol_shmem_ctx_put64_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put64_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_put8' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put8'/>
<var-decl name='symbol_shmem_ctx_put8_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_put8_nbi'/>
<var-decl name='symbol_shmem_ctx_put8_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put8_signal'/>
<var-decl name='symbol_shmem_ctx_put8_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_put8_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_putmem' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_putmem'/>
<var-decl name='symbol_shmem_ctx_putmem_nbi' type-id='bfdd362a' elf-symbol-id='symbol_shmem_ctx_putmem_nbi'/>
<var-decl name='symbol_shmem_ctx_putmem_signal' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_putmem_signal'/>
<var-decl name='symbol_shmem_ctx_putmem_signal_nbi' type-id='26d5e726' elf-symbol-id='symbol_shmem_ctx_putmem_signal_nbi'/>
<var-decl name='symbol_shmem_ctx_quiet' type-id='b5b400e9' elf-symbol-id='symbol_shmem_ctx_quiet'/>
<var-decl name='symbol_shmem_ctx_session_start' type-id='c9157229' elf-symbol-id='symbol_shmem_ctx_session_start'/>
<var-decl name='symbol_shmem_ctx_session_stop' type-id='b5b400e9' elf-symbol-id='symbol_shmem_ctx_session_stop'/>
<var-decl name='symbol_shmem_ctx_signal_add' type-id='a99d4c9d' elf-symbol-id='symbol_shmem_ctx_signal_add'/>
<var-decl name='symbol_shmem_ctx_signal_set' type-id='a99d4c9d' elf-symbol-id='symbol_shmem_ctx_signal_set'/>
<var-decl name='symbol_shmem_fcollect32' type-id='256b416e' elf-symbol-id='symbol_shmem_fcollect32'/>
<var-decl name='symbol_shmem_fcollect64' type-id='256b416e' elf-symbol-id='symbol_shmem_fcollect64'/>
<var-decl name='symbol_shmem_fcollectmem' type-id='4326686c' elf-symbol-id='symbol_shmem_fcollectmem'/>
<var-decl name='symbol_shmem_fence' type-id='953b12f8' elf-symbol-id='symbol_shmem_fence'/>
<var-decl name='symbol_shmem_finalize' type-id='953b12f8' elf-symbol-id='symbol_shmem_finalize'/>
<var-decl name='symbol_shmem_free' type-id='b7f9d8e6' elf-symbol-id='symbol_shmem_free'/>
<var-decl name='symbol_shmem_get128' type-id='58845391' elf-symbol-id='symbol_shmem_get128'/>
<var-decl name='symbol_shmem_get128_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_get128_nbi'/>
<var-decl name='symbol_shmem_get16' type-id='58845391' elf-symbol-id='symbol_shmem_get16'/>
<var-decl name='symbol_shmem_get16_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_get16_nbi'/>
<var-decl name='symbol_shmem_get32' type-id='58845391' elf-symbol-id='symbol_shmem_get32'/>
<var-decl name='symbol_shmem_get32_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_get32_nbi'/>
<var-decl name='symbol_shmem_get64' type-id='58845391' elf-symbol-id='symbol_shmem_get64'/>
<var-decl name='symbol_shmem_get64_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_get64_nbi'/>
<var-decl name='symbol_shmem_get8' type-id='58845391' elf-symbol-id='symbol_shmem_get8'/>
<var-decl name='symbol_shmem_get8_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_get8_nbi'/>
<var-decl name='symbol_shmem_getmem' type-id='58845391' elf-symbol-id='symbol_shmem_getmem'/>
<var-decl name='symbol_shmem_getmem_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_getmem_nbi'/>
<var-decl name='symbol_shmem_global_exit' type-id='03347643' elf-symbol-id='symbol_shmem_global_exit'/>
<var-decl name='symbol_shmem_ibget128' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibget128'/>
<var-decl name='symbol_shmem_ibget16' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibget16'/>
<var-decl name='symbol_shmem_ibget32' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibget32'/>
<var-decl name='symbol_shmem_ibget64' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibget64'/>
<var-decl name='symbol_shmem_ibget8' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibget8'/>
<var-decl name='symbol_shmem_ibput128' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibput128'/>
<var-decl name='symbol_shmem_ibput16' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibput16'/>
<var-decl name='symbol_shmem_ibput32' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibput32'/>
<var-decl name='symbol_shmem_ibput64' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibput64'/>
<var-decl name='symbol_shmem_ibput8' type-id='b2b1414d' elf-symbol-id='symbol_shmem_ibput8'/>
<var-decl name='symbol_shmem_iget128' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iget128'/>
<var-decl name='symbol_shmem_iget16' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iget16'/>
<var-decl name='symbol_shmem_iget32' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iget32'/>
<var-decl name='symbol_shmem_iget64' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iget64'/>
<var-decl name='symbol_shmem_iget8' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iget8'/>
<var-decl name='symbol_shmem_info_get_name' type-id='05f34770' elf-symbol-id='symbol_shmem_info_get_name'/>
<var-decl name='symbol_shmem_info_get_version' type-id='98a26ecc' elf-symbol-id='symbol_shmem_info_get_version'/>
<var-decl name='symbol_shmem_init' type-id='953b12f8' elf-symbol-id='symbol_shmem_init'/>
<var-decl name='symbol_shmem_init_thread' type-id='56f19361' elf-symbol-id='symbol_shmem_init_thread'/>
<var-decl name='symbol_shmem_iput128' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iput128'/>
<var-decl name='symbol_shmem_iput16' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iput16'/>
<var-decl name='symbol_shmem_iput32' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iput32'/>
<var-decl name='symbol_shmem_iput64' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iput64'/>
<var-decl name='symbol_shmem_iput8' type-id='2ebe1e0b' elf-symbol-id='symbol_shmem_iput8'/>
<var-decl name='symbol_shmem_malloc' type-id='7fe259ce' elf-symbol-id='symbol_shmem_malloc'/>
<var-decl name='symbol_shmem_malloc_with_hints' type-id='591066d5' elf-symbol-id='symbol_shmem_malloc_with_hints'/>
<var-decl name='symbol_shmem_my_pe' type-id='1db260e5' elf-symbol-id='symbol_shmem_my_pe'/>
<var-decl name='symbol_shmem_n_pes' type-id='1db260e5' elf-symbol-id='symbol_shmem_n_pes'/>
<var-decl name='symbol_shmem_pcontrol' type-id='ab4ccb05' elf-symbol-id='symbol_shmem_pcontrol'/>
<var-decl name='symbol_shmem_pe_accessible' type-id='7f416e10' elf-symbol-id='symbol_shmem_pe_accessible'/>
<var-decl name='symbol_shmem_pe_quiet' type-id='e42e036a' elf-symbol-id='symbol_shmem_pe_quiet'/>
<var-decl name='symbol_shmem_ptr' type-id='dfe2d15d' elf-symbol-id='symbol_shmem_ptr'/>
<var-decl name='symbol_shmem_put128' type-id='58845391' elf-symbol-id='symbol_shmem_put128'/>
<var-decl name='symbol_shmem_put128_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_put128_nbi'/>
<var-decl name='symbol_shmem_put128_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put128_signal'/>
<var-decl name='symbol_shmem_put128_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put128_signal_nbi'/>
<var-decl name='symbol_shmem_put16' type-id='58845391' elf-symbol-id='symbol_shmem_put16'/>
<var-decl name='symbol_shmem_put16_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_put16_nbi'/>
<var-decl name='symbol_shmem_put16_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put16_signal'/>
<var-decl name='symbol_shmem_put16_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put16_signal_nbi'/>
<var-decl name='symbol_shmem_put32' type-id='58845391' elf-symbol-id='symbol_shmem_put32'/>
<var-decl name='symbol_shmem_put32_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_put32_nbi'/>
<var-decl name='symbol_shmem_put32_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put32_signal'/>
<var-decl name='symbol_shmem_put32_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put32_signal_nbi'/>
<var-decl name='symbol_shmem_put64' type-id='58845391' elf-symbol-id='symbol_shmem_put64'/>
<var-decl name='symbol_shmem_put64_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_put64_nbi'/>
<var-decl name='symbol_shmem_put64_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put64_signal'/>
<var-decl name='symbol_shmem_put64_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put64_signal_nbi'/>
<var-decl name='symbol_shmem_put8' type-id='58845391' elf-symbol-id='symbol_shmem_put8'/>
<var-decl name='symbol_shmem_put8_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_put8_nbi'/>
<var-decl name='symbol_shmem_put8_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put8_signal'/>
<var-decl name='symbol_shmem_put8_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_put8_signal_nbi'/>
<var-decl name='symbol_shmem_putmem' type-id='58845391' elf-symbol-id='symbol_shmem_putmem'/>
<var-decl name='symbol_shmem_putmem_nbi' type-id='58845391' elf-symbol-id='symbol_shmem_putmem_nbi'/>
<var-decl name='symbol_shmem_putmem_signal' type-id='1d3d7431' elf-symbol-id='symbol_shmem_putmem_signal'/>
<var-decl name='symbol_shmem_putmem_signal_nbi' type-id='1d3d7431' elf-symbol-id='symbol_shmem_putmem_signal_nbi'/>
<var-decl name='symbol_shmem_query_initialized' type-id='6a22c59d' elf-symbol-id='symbol_shmem_query_initialized'/>
<var-decl name='symbol_shmem_query_thread' type-id='6a22c59d' elf-symbol-id='symbol_shmem_query_thread'/>
<var-decl name='symbol_shmem_quiet' type-id='953b12f8' elf-symbol-id='symbol_shmem_quiet'/>
<var-decl name='symbol_shmem_realloc' type-id='0bc7c9b4' elf-symbol-id='symbol_shmem_realloc'/>
<var-decl name='symbol_shmem_set_cache_inv' type-id='953b12f8' elf-symbol-id='symbol_shmem_set_cache_inv'/>
<var-decl name='symbol_shmem_set_cache_line_inv' type-id='b7f9d8e6' elf-symbol-id='symbol_shmem_set_cache_line_inv'/>
<var-decl name='symbol_shmem_set_lock' type-id='6a22c59e' elf-symbol-id='symbol_shmem_set_lock'/>
<var-decl name='symbol_shmem_signal_add' type-id='9fd56f14' elf-symbol-id='symbol_shmem_signal_add'/>
<var-decl name='symbol_shmem_signal_fetch' type-id='b58395a8' elf-symbol-id='symbol_shmem_signal_fetch'/>
<var-decl name='symbol_shmem_signal_set' type-id='9fd56f14' elf-symbol-id='symbol_shmem_signal_set'/>
<var-decl name='symbol_shmem_signal_wait_until' type-id='117b3410' elf-symbol-id='symbol_shmem_signal_wait_until'/>
<var-decl name='symbol_shmem_sync' type-id='e282eb68' elf-symbol-id='symbol_shmem_sync'/>
<var-decl name='symbol_shmem_sync_all' type-id='953b12f8' elf-symbol-id='symbol_shmem_sync_all'/>
<var-decl name='symbol_shmem_team_create_ctx' type-id='3d89d1a0' elf-symbol-id='symbol_shmem_team_create_ctx'/>
<var-decl name='symbol_shmem_team_destroy' type-id='0cb73d3b' elf-symbol-id='symbol_shmem_team_destroy'/>
<var-decl name='symbol_shmem_team_get_config' type-id='7c676dc7' elf-symbol-id='symbol_shmem_team_get_config'/>
<var-decl name='symbol_shmem_team_my_pe' type-id='2d708bd2' elf-symbol-id='symbol_shmem_team_my_pe'/>
<var-decl name='symbol_shmem_team_n_pes' type-id='2d708bd2' elf-symbol-id='symbol_shmem_team_n_pes'/>
<var-decl name='symbol_shmem_team_ptr' type-id='49cd25fe' elf-symbol-id='symbol_shmem_team_ptr'/>
<var-decl name='symbol_shmem_team_split_2d' type-id='b1900ffd' elf-symbol-id='symbol_shmem_team_split_2d'/>
<var-decl name='symbol_shmem_team_split_strided' type-id='c83d06e8' elf-symbol-id='symbol_shmem_team_split_strided'/>
<var-decl name='symbol_shmem_team_sync' type-id='2d708bd2' elf-symbol-id='symbol_shmem_team_sync'/>
<var-decl name='symbol_shmem_team_translate_pe' type-id='23829302' elf-symbol-id='symbol_shmem_team_translate_pe'/>
<var-decl name='symbol_shmem_test_lock' type-id='81436ec1' elf-symbol-id='symbol_shmem_test_lock'/>
<var-decl name='symbol_shmem_udcflush' type-id='953b12f8' elf-symbol-id='symbol_shmem_udcflush'/>
<var-decl name='symbol_shmem_udcflush_line' type-id='b7f9d8e6' elf-symbol-id='symbol_shmem_udcflush_line'/>
<var-decl name='symbol_shmem_wait' type-id='b51a2344' elf-symbol-id='symbol_shmem_wait'/>
<var-decl name='symbol_shmem_wait_until' type-id='f3a10a43' elf-symbol-id='symbol_shmem_wait_until'/>
<var-decl name='symbol_shmemalign' type-id='480749ec' elf-symbol-id='symbol_shmemalign'/>
<var-decl name='symbol_shmemx_init_thread' type-id='7f416e10' elf-symbol-id='symbol_shmemx_init_thread'/>
<var-decl name='symbol_shmemx_local_npes' type-id='1db260e5' elf-symbol-id='symbol_shmemx_local_npes'/>
<var-decl name='symbol_shmemx_long_add_nb' type-id='9b6c3571' elf-symbol-id='symbol_shmemx_long_add_nb'/>
<var-decl name='symbol_shmemx_long_fadd_nb' type-id='d3651544' elf-symbol-id='symbol_shmemx_long_fadd_nb'/>
<var-decl name='symbol_shmemx_put64_signal' type-id='0ba1724a' elf-symbol-id='symbol_shmemx_put64_signal'/>
<var-decl name='symbol_shmemx_put64_signal_nb' type-id='cfb6818c' elf-symbol-id='symbol_shmemx_put64_signal_nb'/>
<var-decl name='symbol_shmemx_putmem_signal' type-id='0ba1724a' elf-symbol-id='symbol_shmemx_putmem_signal'/>
<var-decl name='symbol_shmemx_thread_quiet' type-id='953b12f8' elf-symbol-id='symbol_shmemx_thread_quiet'/>
<var-decl name='symbol_shmemx_thread_register' type-id='953b12f8' elf-symbol-id='symbol_shmemx_thread_register'/>
<var-decl name='symbol_shrealloc' type-id='0bc7c9b4' elf-symbol-id='symbol_shrealloc'/>
<var-decl name='symbol_start_pes' type-id='03347643' elf-symbol-id='symbol_start_pes'/>
<var-decl name='type_gex_EP_Location_t' type-id='d60d7430' elf-symbol-id='type_gex_EP_Location_t'/>
<var-decl name='type_gex_Memvec_t' type-id='bb6cadcc' elf-symbol-id='type_gex_Memvec_t'/>
<var-decl name='type_gex_RankInfo_t' type-id='d153f599' elf-symbol-id='type_gex_RankInfo_t'/>
<var-decl name='type_gex_ProgressThreadInfo_t' type-id='143b27b6' elf-symbol-id='type_gex_ProgressThreadInfo_t'/>
<var-decl name='type_gasnet_seginfo_t' type-id='fbe1dbba' elf-symbol-id='type_gasnet_seginfo_t'/>
<var-decl name='type_gex_HSL_t' type-id='efba1b66' elf-symbol-id='type_gex_HSL_t'/>
<var-decl name='type_gex_AM_Entry_t' type-id='00b6d6dc' elf-symbol-id='type_gex_AM_Entry_t'/>
<var-decl name='type_gex_Token_Info_t' type-id='3b62ed39' elf-symbol-id='type_gex_Token_Info_t'/>
<var-decl name='type_gex_impl_call' type-id='8720fda7' elf-symbol-id='type_gex_impl_call'/>
<var-decl name='type_shmem_team_config_t' type-id='2ca08b33' elf-symbol-id='type_shmem_team_config_t'/>
<var-decl name='type_shmem_ctx_session_config_t' type-id='075831c8' elf-symbol-id='type_shmem_ctx_session_config_t'/>
<var-decl name='type_peal_status' type-id='9d88fcac' elf-symbol-id='type_peal_status'/>
<var-decl name='type_peal_type' type-id='63e998d2' elf-symbol-id='type_peal_type'/>
<var-decl name='type_peal_op' type-id='83ad2f3b' elf-symbol-id='type_peal_op'/>
<var-decl name='type_peal_key' type-id='c53b906b' elf-symbol-id='type_peal_key'/>
<var-decl name='type_peal_async' type-id='45a33836' elf-symbol-id='type_peal_async'/>
<var-decl name='type_peal_distribution' type-id='2d58a5b4' elf-symbol-id='type_peal_distribution'/>
<var-decl name='type_peal_array_options' type-id='d02ef762' elf-symbol-id='type_peal_array_options'/>
<var-decl name='type_peal_place' type-id='b3cfe50f' elf-symbol-id='type_peal_place'/>
<var-decl name='type_peal_operand_layout' type-id='a5ba8c02' elf-symbol-id='type_peal_operand_layout'/>
<var-decl name='type_peal_bulk' type-id='c4f2501e' elf-symbol-id='type_peal_bulk'/>
<var-decl name='type_peal_call' type-id='18fbb78a' elf-symbol-id='type_peal_call'/>
<var-decl name='type_peal_result' type-id='f8d989f5' elf-symbol-id='type_peal_result'/>
<var-decl name='type_peal_map_options' type-id='0010bc73' elf-symbol-id='type_peal_map_options'/>
<var-decl name='type_peal_map_op' type-id='6cb3374e' elf-symbol-id='type_peal_map_op'/>
<var-decl name='type_peal_map_entry' type-id='b4965c49' elf-symbol-id='type_peal_map_entry'/>
<var-decl name='type_peal_items' type-id='3034de96' elf-symbol-id='type_peal_items'/>
<var-decl name='type_peal_stream_options' type-id='0d458171' elf-symbol-id='type_peal_stream_options'/>
<var-decl name='type_peal_typed_value' type-id='9defa400' elf-symbol-id='type_peal_typed_value'/>
<var-decl name='type_peal_mailbox_options' type-id='6fe07061' elf-symbol-id='type_peal_mailbox_options'/>
<var-decl name='type_peal_mailbox_event_kind' type-id='e9701d24' elf-symbol-id='type_peal_mailbox_event_kind'/>
<var-decl name='type_peal_mailbox_event' type-id='13b985ab' elf-symbol-id='type_peal_mailbox_event'/>
<var-decl name='type_peal_connection_options' type-id='54d7def9' elf-symbol-id='type_peal_connection_options'/>
<var-decl name='type_peal_connection_route' type-id='d1347ed8' elf-symbol-id='type_peal_connection_route'/>
<var-decl name='type_peal_controller' type-id='ff43d16a' elf-symbol-id='type_peal_controller'/>
<var-decl name='type_peal_device_options' type-id='ef08bb67' elf-symbol-id='type_peal_device_options'/>
<var-decl name='type_peal_device_info' type-id='dfa8fc67' elf-symbol-id='type_peal_device_info'/>
<var-decl name='type_peal_buffer' type-id='188f7a7c' elf-symbol-id='type_peal_buffer'/>
<var-decl name='type_peal_queue_options' type-id='979df958' elf-symbol-id='type_peal_queue_options'/>
<var-decl name='type_peal_queue_counts' type-id='0b2f9cae' elf-symbol-id='type_peal_queue_counts'/>
<var-decl name='type_peal_opcode' type-id='ee992960' elf-symbol-id='type_peal_opcode'/>
<var-decl name='type_peal_command' type-id='d7eeee65' elf-symbol-id='type_peal_command'/>
<var-decl name='type_peal_cause' type-id='0a7bc797' elf-symbol-id='type_peal_cause'/>
<var-decl name='type_peal_completion' type-id='ccc23e10' elf-symbol-id='type_peal_completion'/>
<var-decl name='type_peal_queue_request' type-id='d92cba5d' elf-symbol-id='type_peal_queue_request'/>
<var-decl name='struct_pealq_sqe' type-id='3826a980' elf-symbol-id='struct_pealq_sqe'/>
<var-decl name='union_pealq_slot' type-id='8ae41157' elf-symbol-id='union_pealq_slot'/>
<var-decl name='struct_pealq_cqe' type-id='093edab0' elf-symbol-id='struct_pealq_cqe'/>
<var-decl name='struct_pealq_record' type-id='edcd59b0' elf-symbol-id='struct_pealq_record'/>
<var-decl name='struct_pealq' type-id='f3a4b124' elf-symbol-id='struct_pealq'/>
<var-decl name='struct_peal_gpu' type-id='41ab2850' elf-symbol-id='struct_peal_gpu'/>
<var-decl name='struct_pealq_waiter' type-id='ade3a38d' elf-symbol-id='struct_pealq_waiter'/>
<var-decl name='struct_pealq_wakeups' type-id='a9287a97' elf-symbol-id='struct_pealq_wakeups'/>
<function-type size-in-bits='64' id='650ab529'>
<parameter type-id='95e97e5e'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='2bfbe34b'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='c894953d'/>
</function-type>
<function-type size-in-bits='64' id='1258b361'>
<parameter type-id='80f4b756'/>
<return type-id='26a90f95'/>
</function-type>
<function-type size-in-bits='64' id='9abd55fa'>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<return type-id='26a90f95'/>
</function-type>
<function-type size-in-bits='64' id='c300d81a'>
<parameter type-id='9da381c4'/>
<parameter type-id='26a90f95'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='26a90f95'/>
</function-type>
<function-type size-in-bits='64' id='96d05fba'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='fa486a7b'/>
<return type-id='82210969'/>
</function-type>
<function-type size-in-bits='64' id='403dbc71'>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='cbf36b65'>
<parameter type-id='f842b185'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='e56da5a7'>
<parameter type-id='dfa6985d'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='7e335d09'>
<parameter type-id='1a6b1ea5'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='a47befe8'>
<parameter type-id='770ecd49'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='cacf0f16'>
<parameter type-id='95e97e5e'/>
<return type-id='80f4b756'/>
</function-type>
<function-type size-in-bits='64' id='14787bff'>
<return type-id='a0eb0f08'/>
</function-type>
<function-type size-in-bits='64' id='41dbebda'>
<parameter type-id='0b883efb'/>
<return type-id='94fc36f9'/>
</function-type>
<function-type size-in-bits='64' id='f61e0c24'>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='8ec54923'>
<parameter type-id='5fe061ea'/>
<parameter type-id='5d6479ae'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='c1ad48aa'>
<parameter type-id='80f4b756'/>
<parameter type-id='9600c510'/>
<parameter type-id='9da381c4'/>
<parameter type-id='b5ed9950'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='01450919'>
<parameter type-id='80f4b756'/>
<parameter type-id='737e5872'/>
<parameter type-id='b14c7dd2'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='5fd098f1'>
<parameter type-id='80f4b756'/>
<parameter type-id='3797405e'/>
<parameter type-id='6a318bc8'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='113e8ad8'>
<parameter type-id='ccd94f7b'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='f73e5152'>
<parameter type-id='9551f759'/>
<parameter type-id='dfa8fc67'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='dbd7aabb'>
<parameter type-id='071cd7b0'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='c0f6d640'>
<parameter type-id='071cd7b0'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='a4f7463d'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d7f32801'>
<parameter type-id='071cd7b0'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='a4f7463d'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='c4fd2296'>
<parameter type-id='00dcf830'/>
<parameter type-id='5fe20300'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='fa36f226'>
<parameter type-id='c4395bf8'/>
<parameter type-id='9025e002'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='36956d75'>
<parameter type-id='95e97e5e'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='60a6e039'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='963af40c'/>
<parameter type-id='3a9ca287'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='16bd111a'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='7c3ccc68'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5fe061ea'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='c3274a87'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5fe061ea'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='8c16a3b2'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='7d581fe5'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b33919d0'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='aa8a0719'>
<parameter type-id='95e97e5e'/>
<parameter type-id='5fe061ea'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='442aaae3'>
<parameter type-id='95e97e5e'/>
<parameter type-id='82ffe47b'/>
<parameter type-id='6d60f45d'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='713a56f5'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d8e55809'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='db8c31cb'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='13610146'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='713a56f5'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='0cd2737c'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='713a56f5'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5fe061ea'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='6c8a0bd5'>
<parameter type-id='95e97e5e'/>
<parameter type-id='be269e43'/>
<parameter type-id='06057203'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='713a56f5'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='512a996b'>
<parameter type-id='95e97e5e'/>
<parameter type-id='be269e43'/>
<parameter type-id='06057203'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='682d419b'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='3a9ca287'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='ee202e98'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='b7222f13'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='72027ee4'>
<parameter type-id='95e97e5e'/>
<parameter type-id='82ffe47b'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='be5ca86a'>
<parameter type-id='95e97e5e'/>
<parameter type-id='be269e43'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='713a56f5'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='ae3e8ca6'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='9c8475ad'>
<parameter type-id='95e97e5e'/>
<parameter type-id='1b03f988'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='8c817810'>
<parameter type-id='95e97e5e'/>
<parameter type-id='be269e43'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='ae3e8ca6'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='e242f984'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='963af40c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='9dadfdf1'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f8d989f5'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='0197699f'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='6546ace9'>
<parameter type-id='4055135a'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='10aa04e6'>
<parameter type-id='4055135a'/>
<parameter type-id='9da381c4'/>
<parameter type-id='63e171df'/>
<parameter type-id='78c01427'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='aa3f542b'>
<parameter type-id='4055135a'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='8a40b85e'>
<parameter type-id='4055135a'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='9da381c4'/>
<parameter type-id='63e171df'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='845b3880'>
<parameter type-id='4055135a'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='9da381c4'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d014cee2'>
<parameter type-id='4055135a'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='9da381c4'/>
<parameter type-id='78c01427'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='8864719f'>
<parameter type-id='d0b3f60c'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='30b465c4'>
<parameter type-id='d0b3f60c'/>
<parameter type-id='e9d16de9'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='5b718cd9'>
<parameter type-id='d0b3f60c'/>
<parameter type-id='4135b1bb'/>
<parameter type-id='d77e2abb'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='1ae2157a'>
<parameter type-id='d0b3f60c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='188f7a7c'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d07bd6e1'>
<parameter type-id='0b00c232'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d523d7b7'>
<parameter type-id='0b00c232'/>
<parameter type-id='9da381c4'/>
<parameter type-id='8b1b0d0e'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='e8209623'>
<parameter type-id='0b00c232'/>
<parameter type-id='d7684ddd'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='97583149'>
<parameter type-id='0b00c232'/>
<parameter type-id='d7684ddd'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='c80827a7'>
<parameter type-id='0b00c232'/>
<parameter type-id='d7684ddd'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='63e171df'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='4f1b04c5'>
<parameter type-id='0b00c232'/>
<parameter type-id='d7684ddd'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='5468712e'>
<parameter type-id='bdb18b13'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='663dd074'>
<parameter type-id='bdb18b13'/>
<parameter type-id='5e1c416e'/>
<parameter type-id='ccc23e10'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='689e22fd'>
<parameter type-id='bdb18b13'/>
<parameter type-id='5e1c416e'/>
<parameter type-id='d92cba5d'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='7bdefde9'>
<parameter type-id='bdb18b13'/>
<parameter type-id='ccc23e10'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='75bd9fe7'>
<parameter type-id='bdb18b13'/>
<parameter type-id='0b2f9cae'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='5196c3dd'>
<parameter type-id='bdb18b13'/>
<parameter type-id='d92cba5d'/>
<parameter type-id='ccc23e10'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='3bbc09de'>
<parameter type-id='bdb18b13'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='e9d16de9'/>
<parameter type-id='ccc23e10'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='29eb29ec'>
<parameter type-id='f5f9726d'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='d56d1f06'>
<parameter type-id='1b03f988'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='204f5867'>
<parameter type-id='be269e43'/>
<parameter type-id='5d6479ae'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='b708266a'>
<parameter type-id='1b03f988'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='b3cfe50f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='65d2b46c'>
<parameter type-id='be269e43'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='553c0227'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='dd9dbdfe'>
<parameter type-id='be269e43'/>
<parameter type-id='553c0227'/>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='0c7f6598'>
<parameter type-id='b59d7dce'/>
<parameter type-id='63e171df'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='e3919ee5'>
<parameter type-id='be269e43'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='7292109c'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='04a72a5c'>
<parameter type-id='048940ae'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b90b6ba6'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='3d94ee12'>
<parameter type-id='eaa32e2f'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='2132b7ca'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='6d60f45d'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f8d989f5'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='b29df707'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='ee21e71c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f8d989f5'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='046ee568'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='5b3f223d'/>
<parameter type-id='28253a09'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='0b097e65'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='963af40c'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='81248621'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='ba58e502'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='c53b906b'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='a285b72e'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f8d989f5'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='cc2d370e'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='64a12eeb'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='f8d989f5'/>
<return type-id='1a6b1ea5'/>
</function-type>
<function-type size-in-bits='64' id='f3de67ca'>
<parameter type-id='5a2fc157'/>
<return type-id='770ecd49'/>
</function-type>
<function-type size-in-bits='64' id='deeb0226'>
<parameter type-id='b8d17ad9'/>
<return type-id='770ecd49'/>
</function-type>
<function-type size-in-bits='64' id='abffeaa6'>
<parameter type-id='b005ac45'/>
<return type-id='770ecd49'/>
</function-type>
<function-type size-in-bits='64' id='8459f38a'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='2c2283a4'/>
</function-type>
<function-type size-in-bits='64' id='7fa41174'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='2c2283a4'/>
</function-type>
<function-type size-in-bits='64' id='291b5370'>
<parameter type-id='d404a3c5'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='2c2283a4'/>
</function-type>
<function-type size-in-bits='64' id='0f174d3a'>
<parameter type-id='d404a3c5'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='2c2283a4'/>
</function-type>
<function-type size-in-bits='64' id='c4ccce74'>
<parameter type-id='b005ac45'/>
<return type-id='5a2fc157'/>
</function-type>
<function-type size-in-bits='64' id='eacbc951'>
<parameter type-id='46d59f5f'/>
<parameter type-id='7408d286'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='5a916986'>
<parameter type-id='46d59f5f'/>
<parameter type-id='361f7a7d'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='a6c45d85'/>
<parameter type-id='a6c45d85'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='a00aaf23'>
<parameter type-id='46d59f5f'/>
<parameter type-id='4aafb922'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='45ac1d16'>
<parameter type-id='46d59f5f'/>
<parameter type-id='cb785ebf'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='d7b57114'>
<parameter type-id='46d59f5f'/>
<parameter type-id='90421557'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='8f92235e'/>
<parameter type-id='8f92235e'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='a144b505'>
<parameter type-id='46d59f5f'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='3c86127e'>
<parameter type-id='73dad300'/>
<parameter type-id='d3ad31ee'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='3b91f969'>
<parameter type-id='b005ac45'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='48b86188'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='63e171df'/>
<parameter type-id='63e171df'/>
<parameter type-id='fc3d9c6c'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='eb0741ef'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='2af8253a'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='3cb2105f'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='d57bf6b1'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='51e851cc'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b4bc73d2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='638017dd'/>
<parameter type-id='89f7b83d'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='048b27f9'>
<parameter type-id='b005ac45'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='995e8ffa'>
<parameter type-id='b005ac45'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b4bc73d2'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='638017dd'/>
<parameter type-id='89f7b83d'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='d2acf3ba'>
<parameter type-id='fa486a7b'/>
<return type-id='73dad300'/>
</function-type>
<function-type size-in-bits='64' id='389dea42'>
<parameter type-id='5a2fc157'/>
<return type-id='b8d17ad9'/>
</function-type>
<function-type size-in-bits='64' id='4797f5a1'>
<parameter type-id='46d59f5f'/>
<return type-id='b005ac45'/>
</function-type>
<function-type size-in-bits='64' id='63ec68d6'>
<parameter type-id='5a2fc157'/>
<parameter type-id='4648fe2c'/>
<return type-id='b005ac45'/>
</function-type>
<function-type size-in-bits='64' id='276427e1'>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='861ec88b'>
<parameter type-id='80f4b756'/>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='4c0e4e31'>
<parameter type-id='80f4b756'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9c313c2d'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='e9a6aaf0'>
<parameter type-id='80f4b756'/>
<parameter type-id='9c313c2d'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='abe87ea6'>
<parameter type-id='9c7f570e'/>
<parameter type-id='7d19ae68'/>
<parameter type-id='12aa2cfa'/>
<parameter type-id='80f4b756'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='5d01ffa7'>
<parameter type-id='5aa7f467'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='d38b5430'>
<parameter type-id='efba1b66'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='addc5a6f'>
<parameter type-id='8d9792b4'/>
<parameter type-id='b005ac45'/>
<parameter type-id='e475ab95'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='923cf118'>
<parameter type-id='770ecd49'/>
<parameter type-id='807869d3'/>
<parameter type-id='6b550ebd'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='0591b8fa'>
<parameter type-id='2c2283a4'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='b59d7dce'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='fa94aea4'>
<parameter type-id='2c2283a4'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='1f88d3ac'>
<parameter type-id='2c2283a4'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='c141ef3c'>
<parameter type-id='46d59f5f'/>
<parameter type-id='7408d286'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='a0eb0f08'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='423b9515'>
<parameter type-id='46d59f5f'/>
<parameter type-id='361f7a7d'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='a6c45d85'/>
<parameter type-id='a6c45d85'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='3108df88'>
<parameter type-id='46d59f5f'/>
<parameter type-id='4aafb922'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='3ff5601b'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='9b1c693d'>
<parameter type-id='46d59f5f'/>
<parameter type-id='cb785ebf'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='9da381c4'/>
<parameter type-id='9da381c4'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='2571a71d'>
<parameter type-id='46d59f5f'/>
<parameter type-id='90421557'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='8f92235e'/>
<parameter type-id='8f92235e'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='e67debb8'>
<parameter type-id='46d59f5f'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='638017dd'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='fb0ac8eb'>
<parameter type-id='5a2fc157'/>
<parameter type-id='00b6d6dc'/>
<parameter type-id='b59d7dce'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='3e07268f'>
<parameter type-id='73dad300'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='bbaa6f9b'>
<parameter type-id='b005ac45'/>
<parameter type-id='bb6cadcc'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='6a97da4a'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='f0f8d89c'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='b5c1ddbc'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='8b4a9f9e'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5aa7f467'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='ad008cbb'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='63e171df'/>
<parameter type-id='63e171df'/>
<parameter type-id='fc3d9c6c'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='dcd83b84'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='2af8253a'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='6acefbd2'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='98f87ffc'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='282a2310'>
<parameter type-id='b005ac45'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='c7a146f4'>
<parameter type-id='d404a3c5'/>
<parameter type-id='f0f8d89c'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='c06ee152'>
<parameter type-id='d404a3c5'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5aa7f467'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='fcafab5c'>
<parameter type-id='d404a3c5'/>
<parameter type-id='f0f8d89c'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='5aa7f467'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='9b634486'>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='9b634487'>
<parameter type-id='95e97e5e'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='e4423d2e'>
<parameter type-id='7292109c'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='e4423d2f'>
<parameter type-id='7292109d'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='5cd1f23b'>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='9882f4a5'>
<parameter type-id='95e97e5e'/>
<parameter type-id='7292109c'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='85d2b305'>
<parameter type-id='95e97e5f'/>
<parameter type-id='0adf23a8'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='ffa32afc'>
<parameter type-id='4055135a'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='50957d92'>
<parameter type-id='0b00c232'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='c003482b'>
<parameter type-id='c944ad99'/>
<parameter type-id='48b24d24'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='74ffe1d0'>
<parameter type-id='48f95183'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='a3c7d769'>
<parameter type-id='48f95183'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='495471ea'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='48b24d24'/>
<parameter type-id='495471ea'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='48b24d24'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='d65b2b1e'>
<parameter type-id='48f95183'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='495471ea'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='48b24d24'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='ebeb51f8'>
<parameter type-id='48f95183'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='48f95183'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='90e4df8e'>
<parameter type-id='48f95183'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='0adf23a8'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='7796d6d3'>
<parameter type-id='48f95183'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='2ca08b33'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='0227bcc4'>
<parameter type-id='48f95183'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='e948b8ca'>
<parameter type-id='48f95183'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='c620213f'>
<parameter type-id='48f95183'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='75ad84d6'>
<parameter type-id='ce2fcfcb'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='431011cb'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<return type-id='9da381c4'/>
</function-type>
<function-type size-in-bits='64' id='db7d07ef'>
<parameter type-id='9c313c2d'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='888809fd'>
<parameter type-id='d3ad31ee'/>
<parameter type-id='fa486a7b'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='dd42ab12'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='95e97e5e'/>
</function-type>
<function-type size-in-bits='64' id='89faa6f2'>
<parameter type-id='14af1798'/>
<return type-id='8cfeeeb4'/>
</function-type>
<function-type size-in-bits='64' id='4769d069'>
<parameter type-id='c11fedf2'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c96d0bb7'/>
</function-type>
<function-type size-in-bits='64' id='276e89d2'>
<parameter type-id='e8708561'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<return type-id='c96d0bb7'/>
</function-type>
<function-type size-in-bits='64' id='c762a5df'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='9da381c4'/>
<return type-id='ce2fcfcb'/>
</function-type>
<function-type size-in-bits='64' id='ae2eaa42'>
<return type-id='3b2750f0'/>
</function-type>
<function-type size-in-bits='64' id='ae2eaa43'>
<return type-id='e475ab95'/>
</function-type>
<function-type size-in-bits='64' id='2e499786'>
<parameter type-id='713a56f5'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type size-in-bits='64' id='91aaa804'>
<parameter type-id='12aa2cfa'/>
<parameter type-id='b005ac45'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='750dd214'>
<parameter type-id='12aa2cfa'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b005ac45'/>
<parameter type-id='d60d7430'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='e50ba9ea'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='fb635feb'>
<parameter type-id='770ecd49'/>
<return type-id='fa486a7b'/>
</function-type>
<function-type size-in-bits='64' id='6660f2c1'>
<parameter type-id='2c2283a4'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='518854b4'>
<parameter type-id='46d59f5f'/>
<return type-id='b4bc73d2'/>
</function-type>
<function-type size-in-bits='64' id='3b1d36ed'>
<parameter type-id='5a2fc157'/>
<return type-id='4648fe2c'/>
</function-type>
<function-type size-in-bits='64' id='3b1d36ee'>
<parameter type-id='5a2fc157'/>
<return type-id='fa486a7b'/>
</function-type>
<function-type size-in-bits='64' id='11c111fb'>
<parameter type-id='b8d17ad9'/>
<return type-id='fa486a7b'/>
</function-type>
<function-type size-in-bits='64' id='11c111fc'>
<parameter type-id='b8d17ad9'/>
<return type-id='e475ab95'/>
</function-type>
<function-type size-in-bits='64' id='2e8a7b95'>
<parameter type-id='b005ac45'/>
<return type-id='fa486a7b'/>
</function-type>
<function-type size-in-bits='64' id='de92f5ff'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<return type-id='3b2750f0'/>
</function-type>
<function-type size-in-bits='64' id='68131dce'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='95094b6e'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='d533e7c3'>
<parameter type-id='b005ac45'/>
<parameter type-id='3b2750f0'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='2af8253a'/>
</function-type>
<function-type size-in-bits='64' id='130942f6'>
<parameter type-id='d404a3c5'/>
<parameter type-id='95094b6e'/>
<parameter type-id='fa486a7b'/>
<parameter type-id='f0981eec'/>
<return type-id='b59d7dce'/>
</function-type>
<function-type size-in-bits='64' id='6ee54957'>
<parameter type-id='d404a3c5'/>
<parameter type-id='3b62ed39'/>
<parameter type-id='74035ae1'/>
<return type-id='74035ae1'/>
</function-type>
<function-type size-in-bits='64' id='ce8664fb'>
<parameter type-id='95e97e5e'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type size-in-bits='64' id='d68a700e'>
<parameter type-id='5d6479ae'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='9c313c2d'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type size-in-bits='64' id='891fc7f5'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='9c313c2d'/>
</function-type>
<function-type size-in-bits='64' id='ee076206'>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='5f052b26'>
<parameter type-id='26a90f95'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b77bdc37'>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='ac128450'>
<parameter type-id='80f4b756'/>
<parameter type-id='80f4b756'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='4998c419'>
<parameter type-id='80f4b756'/>
<parameter is-variadic='yes'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='0b33e508'>
<parameter type-id='6d60f45d'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='634212c4'>
<parameter type-id='ccd94f7b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='61e98ca6'>
<parameter type-id='3d4b018d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='34ec4213'>
<parameter type-id='85dd1166'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='48627624'>
<parameter type-id='1a6b1ea5'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='a6382f6c'>
<parameter type-id='f1a6c9e0'/>
<parameter type-id='b005ac45'/>
<parameter type-id='b4bc73d2'/>
<parameter type-id='638017dd'/>
<parameter type-id='fa486a7b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='be806f1c'>
<parameter type-id='5aa7f467'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='fa486a7b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='0aed5373'>
<parameter type-id='efba1b66'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b85330b6'>
<parameter type-id='3a2bc8c9'/>
<parameter type-id='0f96c7e1'/>
<parameter type-id='0f96c7e1'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='f30562e2'>
<parameter type-id='0f96c7e1'/>
<parameter type-id='0f96c7e1'/>
<parameter type-id='0f96c7e1'/>
<parameter type-id='0f96c7e1'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='72c7240b'>
<parameter type-id='770ecd49'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='192f9f98'>
<parameter type-id='46d59f5f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='51bd0e82'>
<parameter type-id='46d59f5f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='49149385'>
<parameter type-id='5a2fc157'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='baec8692'>
<parameter type-id='73dad300'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3a3c2c23'>
<parameter type-id='b8d17ad9'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='cfb29995'>
<parameter type-id='b005ac45'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='f712e2b7'>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e8bd87d9'>
<parameter type-id='7292109c'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e8bd87da'>
<parameter type-id='7292109d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='2eaf11da'>
<parameter type-id='7292109d'/>
<parameter type-id='95e97e5f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='5896dd2a'>
<parameter type-id='7292109c'/>
<parameter type-id='7292109c'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='8f2fdc02'>
<parameter type-id='7292109d'/>
<parameter type-id='7292109d'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='63e171df'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='8dcc9c8f'>
<parameter type-id='7292109d'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='ce86bd15'>
<parameter type-id='7292109d'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='63e171df'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='2f670420'>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='6b645516'>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='7292109d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='1035cf99'>
<parameter type-id='95e97e5e'/>
<parameter is-variadic='yes'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='7b5ced03'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='19fde8cf'>
<parameter type-id='4055135a'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='cc7b5e66'>
<parameter type-id='f8d989f5'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='2a985f25'>
<parameter type-id='c944ad99'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='f085856b'>
<parameter type-id='c944ad99'/>
<parameter type-id='6d60f45d'/>
<parameter type-id='b59d7dce'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='5653680d'>
<parameter type-id='c944ad99'/>
<parameter type-id='95e97e5f'/>
<parameter type-id='04639cdf'/>
<parameter type-id='95e97e5f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='999288f1'>
<parameter type-id='c944ad99'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='d204c082'>
<parameter type-id='c944ad99'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='1528c88c'>
<parameter type-id='c944ad99'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='d43ba918'>
<parameter type-id='c944ad99'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='4f5cccdc'>
<parameter type-id='c944ad99'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='1f71bc27'>
<parameter type-id='48f95183'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='77c12412'>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e4872c53'>
<parameter type-id='c96d0bb7'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='98482616'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='19a6cc3a'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='c96d0bb7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b1ab5488'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='5de17b11'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='c96d0bb7'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='633a3db3'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='9da381c4'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='2c60bdad'>
<parameter type-id='ce2fcfcb'/>
<parameter type-id='9da381c4'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e69c1394'>
<parameter type-id='fa486a7b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e60a2cea'>
<parameter type-id='d3ad31ee'/>
<parameter type-id='fa486a7b'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='82051796'>
<parameter is-variadic='yes'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c5c76c9c'>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='b72348b7'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c55a3b16'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='7292109d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e70b7ff1'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='fc84bffe'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='e782d875'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='6af560ec'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='7292109d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='09468c43'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='7292109d'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='f8ac75d8'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='3cd78825'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='95e97e5e'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='d9ea64f2'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='5d6479ae'/>
<parameter type-id='9c313c2d'/>
<parameter type-id='95e97e5e'/>
<parameter type-id='63e171df'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='c9f3d112'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='d3554da0'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='eaa32e2f'/>
<return type-id='48b5725f'/>
</function-type>
<function-type size-in-bits='64' id='6c2998c7'>
<parameter type-id='770ecd49'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='4b3cfc1d'>
<parameter type-id='2c2283a4'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='cd411e00'>
<parameter type-id='46d59f5f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='52bf14d9'>
<parameter type-id='5a2fc157'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='fd5e17af'>
<parameter type-id='b8d17ad9'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='abb365d9'>
<parameter type-id='b005ac45'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='b383652d'>
<parameter type-id='95e97e5e'/>
<parameter type-id='b59d7dce'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='e95708f1'>
<parameter type-id='95e97e5e'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<parameter type-id='c894953d'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='e1d9aca4'>
<parameter type-id='48f95183'/>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='c2ad513b'>
<parameter type-id='ce2fcfcb'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='1fba0dbc'>
<parameter type-id='b59d7dce'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='26b36b39'>
<parameter type-id='b59d7dce'/>
<parameter type-id='95e97e5f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='3d2da192'>
<parameter type-id='b59d7dce'/>
<parameter type-id='b59d7dce'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='cd5d79f4'>
<parameter type-id='eaa32e2f'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='186197d1'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='95e97e5e'/>
<return type-id='eaa32e2f'/>
</function-type>
<function-type size-in-bits='64' id='3b757b4a'>
<parameter type-id='eaa32e2f'/>
<parameter type-id='b59d7dce'/>
<return type-id='eaa32e2f'/>
</function-type>
</abi-instr>
</abi-corpus>
