<abi-corpus version='2.1' soname='libterrain.so.0'>
  <elf-function-symbols>
    <elf-symbol name='terrain_bake' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_channels' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_context_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_context_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_context_warm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_devices_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_diagnosis_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_encode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_error_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_error_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_error_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_error_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_export' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_from_degrees' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_parse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_set_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_set_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_summary_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_to_degrees' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_graph_world' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_host_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_merge' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_operators_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_plan_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_schema_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_add_crater' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_add_pad' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_focus' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_focus_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_height' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_load_edits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_poll' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_raycast' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_save_edits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_stream_wait_observed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='terrain_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='base.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='terrain_free' mangled-name='terrain_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_free'>
      <parameter type-id='eaa32e2f' name='text'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_version' mangled-name='terrain_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_version'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='context.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='terrain_context_options' size-in-bits='896' is-struct='yes' visibility='default' id='f27357f3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='exact_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='rate_again' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='memory' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='cache_memory' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cache_folder' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='observer' type-id='00da3e98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='cache_disk' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='long_lived' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='submit_job' type-id='8e5496a9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='job_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_observer' size-in-bits='192' is-struct='yes' visibility='default' id='c0bf0f0d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='progress' type-id='e80f9672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='warning' type-id='8102f025' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='terrain_context_options' type-id='f27357f3' id='12a34214'/>
    <typedef-decl name='terrain_observer' type-id='c0bf0f0d' id='00da3e98'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='1c48eba8' size-in-bits='64' id='e80f9672'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='12a34214' const='yes' id='01b63324'/>
    <pointer-type-def type-id='01b63324' size-in-bits='64' id='bfd25f0a'/>
    <qualified-type-def type-id='00da3e98' const='yes' id='017752e8'/>
    <pointer-type-def type-id='017752e8' size-in-bits='64' id='10d74766'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='fda39aa9' size-in-bits='64' id='8102f025'/>
    <pointer-type-def type-id='80a0d3f5' size-in-bits='64' id='8e5496a9'/>
    <function-decl name='terrain_context_create' mangled-name='terrain_context_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_context_create'>
      <parameter type-id='bfd25f0a' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_context_free' mangled-name='terrain_context_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_context_free'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_context_warm' mangled-name='terrain_context_warm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_context_warm'>
      <parameter type-id='10d74766' name='observer'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_devices_json' mangled-name='terrain_devices_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_devices_json'>
      <parameter type-id='bfd25f0a' name='options'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_diagnosis_json' mangled-name='terrain_diagnosis_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_diagnosis_json'>
      <parameter type-id='bfd25f0a' name='options'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_host_memory' mangled-name='terrain_host_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_host_memory'>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-type size-in-bits='64' id='1c48eba8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='fda39aa9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='80a0d3f5'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='earth.c' language='LANG_C11'>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <function-decl name='terrain_graph_from_degrees' mangled-name='terrain_graph_from_degrees' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_from_degrees'>
      <parameter type-id='7408d286' name='points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_graph_to_degrees' mangled-name='terrain_graph_to_degrees' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_to_degrees'>
      <parameter type-id='7408d286' name='points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='evaluate.c' language='LANG_C11'>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <class-decl name='terrain_lattice' size-in-bits='256' is-struct='yes' visibility='default' id='f7e992db'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='y' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='spacing_x' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='spacing_y' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_request' size-in-bits='768' is-struct='yes' visibility='default' id='008c4584'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lattice' type-id='26dcd4b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='window' type-id='b5b6d58a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='points' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='point_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='profile' type-id='9b23c9ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='observer' type-id='00da3e98' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_target' size-in-bits='384' is-struct='yes' visibility='default' id='661d137e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='361f7a7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='select' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='normals' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sample_stride' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='row_stride' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_window' size-in-bits='256' is-struct='yes' visibility='default' id='77239563'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='row' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='terrain_lattice' type-id='f7e992db' id='671dc2a8'/>
    <typedef-decl name='terrain_request' type-id='008c4584' id='27b77b7b'/>
    <typedef-decl name='terrain_target' type-id='661d137e' id='94c44b47'/>
    <typedef-decl name='terrain_window' type-id='77239563' id='b5b6d58a'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='671dc2a8' const='yes' id='7d1d2218'/>
    <pointer-type-def type-id='7d1d2218' size-in-bits='64' id='26dcd4b6'/>
    <qualified-type-def type-id='27b77b7b' const='yes' id='9c4908cb'/>
    <pointer-type-def type-id='9c4908cb' size-in-bits='64' id='e7f8fa33'/>
    <qualified-type-def type-id='94c44b47' const='yes' id='0d59f2b7'/>
    <pointer-type-def type-id='0d59f2b7' size-in-bits='64' id='a198ed27'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <function-decl name='terrain_evaluate' mangled-name='terrain_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_evaluate'>
      <parameter type-id='e7f8fa33' name='request'/>
      <parameter type-id='a198ed27' name='targets'/>
      <parameter type-id='b59d7dce' name='target_count'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_channels' mangled-name='terrain_channels' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_channels'>
      <parameter type-id='80f4b756' name='select'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='terrain_plan_json' mangled-name='terrain_plan_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_plan_json'>
      <parameter type-id='e7f8fa33' name='request'/>
      <parameter type-id='80f4b756' name='select'/>
      <return type-id='26a90f95'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='export.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='192' id='ea00fd49'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='terrain_camera' size-in-bits='448' is-struct='yes' visibility='default' id='8fcfe36c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='position' type-id='ea00fd49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='target' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='field_of_view' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='spacing' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_encode_options' size-in-bits='640' is-struct='yes' visibility='default' id='18a6625c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='colors' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='range' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='bare' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='write' type-id='ad1921a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_export_options' size-in-bits='1280' is-struct='yes' visibility='default' id='a0c1bc64'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='write' type-id='ad1921a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='select' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='range' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='request' type-id='e7f8fa33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='report' type-id='9b23c9ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='preset' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='mesh_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='tile_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='tile_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='resume' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='shard' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='shard_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='stl_base' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='coordinates' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='camera' type-id='48fd7edd' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='terrain_camera' type-id='8fcfe36c' id='3d235e35'/>
    <typedef-decl name='terrain_encode_options' type-id='18a6625c' id='c577a069'/>
    <typedef-decl name='terrain_export_options' type-id='a0c1bc64' id='b3411641'/>
    <pointer-type-def type-id='0a27ccae' size-in-bits='64' id='ad1921a0'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='3d235e35' const='yes' id='96da83e5'/>
    <pointer-type-def type-id='96da83e5' size-in-bits='64' id='48fd7edd'/>
    <qualified-type-def type-id='c577a069' const='yes' id='866ac439'/>
    <pointer-type-def type-id='866ac439' size-in-bits='64' id='ad12a9e9'/>
    <qualified-type-def type-id='b3411641' const='yes' id='31b4e811'/>
    <pointer-type-def type-id='31b4e811' size-in-bits='64' id='7ac994e1'/>
    <function-decl name='terrain_export' mangled-name='terrain_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_export'>
      <parameter type-id='7ac994e1' name='given'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_encode' mangled-name='terrain_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_encode'>
      <parameter type-id='ad12a9e9' name='given'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_bake' mangled-name='terrain_bake' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_bake'>
      <parameter type-id='80f4b756' name='folder'/>
      <parameter type-id='10d74766' name='observer'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_merge' mangled-name='terrain_merge' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_merge'>
      <parameter type-id='80f4b756' name='folder'/>
      <parameter type-id='10d74766' name='observer'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-type size-in-bits='64' id='0a27ccae'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='graph.c' language='LANG_C11'>
    <class-decl name='terrain_graph_options' size-in-bits='1152' is-struct='yes' visibility='default' id='a8849eec'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='a6798dcc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='resolution' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='layout' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='params' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='param_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='folder' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='resolve_file' type-id='66365137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='limits' type-id='726c0438' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='observer' type-id='00da3e98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='baked' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='reserve_memory' type-id='5efbe7a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='region' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='preset' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_limits' size-in-bits='704' is-struct='yes' visibility='default' id='33b5190f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='graph_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='expanded_nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='subgraph_depth' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='formula_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='path_vertices' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='samples' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='world_cells' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='import_cells' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='project_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_world' size-in-bits='768' is-struct='yes' visibility='default' id='39ecffb1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='x' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='y' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='spacing_x' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='spacing_y' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='vertex_layout' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='endless' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='longitude' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='latitude' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='is_globe' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='648'>
        <var-decl name='wraps_x' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='656'>
        <var-decl name='wraps_y' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='radius' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='terrain_graph_options' type-id='a8849eec' id='47be38a7'/>
    <typedef-decl name='terrain_limits' type-id='33b5190f' id='10166472'/>
    <typedef-decl name='terrain_world' type-id='39ecffb1' id='ac43eada'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <pointer-type-def type-id='2fa85918' size-in-bits='64' id='5efbe7a2'/>
    <pointer-type-def type-id='73897c73' size-in-bits='64' id='66365137'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='47be38a7' const='yes' id='3a2e73d7'/>
    <pointer-type-def type-id='3a2e73d7' size-in-bits='64' id='94209747'/>
    <qualified-type-def type-id='10166472' const='yes' id='22a56dc2'/>
    <pointer-type-def type-id='22a56dc2' size-in-bits='64' id='726c0438'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <pointer-type-def type-id='ac43eada' size-in-bits='64' id='70cb69b9'/>
    <function-decl name='terrain_graph_load' mangled-name='terrain_graph_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='94209747' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_graph_parse' mangled-name='terrain_graph_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_parse'>
      <parameter type-id='80f4b756' name='json'/>
      <parameter type-id='b59d7dce' name='length'/>
      <parameter type-id='94209747' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_graph_create' mangled-name='terrain_graph_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_create'>
      <parameter type-id='94209747' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_graph_free' mangled-name='terrain_graph_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_free'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_graph_world' mangled-name='terrain_graph_world' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_world'>
      <parameter type-id='70cb69b9' name='result'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-type size-in-bits='64' id='2fa85918'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='73897c73'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='26a90f95'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='graph_describe.c' language='LANG_C11'>
    <function-decl name='terrain_graph_summary_json' mangled-name='terrain_graph_summary_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_summary_json'>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_operators_json' mangled-name='terrain_operators_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_operators_json'>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_schema_json' mangled-name='terrain_schema_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_schema_json'>
      <return type-id='26a90f95'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='graph_edit.c' language='LANG_C11'>
    <function-decl name='terrain_graph_set' mangled-name='terrain_graph_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_set'>
      <parameter type-id='80f4b756' name='pointer'/>
      <parameter type-id='80f4b756' name='json'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_graph_set_number' mangled-name='terrain_graph_set_number' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_set_number'>
      <parameter type-id='80f4b756' name='pointer'/>
      <parameter type-id='a0eb0f08' name='number'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_graph_set_array' mangled-name='terrain_graph_set_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_set_array'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='bc47ccdc' name='samples'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='b59d7dce' name='row_stride'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_graph_get' mangled-name='terrain_graph_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_get'>
      <parameter type-id='80f4b756' name='pointer'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_graph_save' mangled-name='terrain_graph_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_graph_save'>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='stream.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a6c45d85' size-in-bits='96' id='c723f882'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <type-decl name='int' size-in-bits='32' id='95e97e5f'/>
    <class-decl name='terrain_chunk' size-in-bits='896' is-struct='yes' visibility='default' id='09759fa8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='level' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='side' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='x' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='y' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='spacing' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='lowest' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='highest' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='morph_start' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='morph_end' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='heights' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='vertices' type-id='e77a02ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='indices' type-id='1b7d11c6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='index_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='outputs' type-id='37c61497' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='objects' type-id='6e92b9fd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='object_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_object' size-in-bits='384' is-struct='yes' visibility='default' id='70ad1770'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='position' type-id='c723f882' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='normal' type-id='c723f882' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='rotation' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='variant' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_stream_changes' size-in-bits='384' is-struct='yes' visibility='default' id='95fb2e85'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='added' type-id='8e36be4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='added_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='removed' type-id='8e36be4e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='removed_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_complete' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_stream_options' size-in-bits='704' is-struct='yes' visibility='default' id='08d2245a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='spacing' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='radius' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='select' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='outputs' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='output_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='objects' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='object_radius' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='memory' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='reach_cells' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='terrain_vertex' size-in-bits='320' is-struct='yes' visibility='default' id='705791dd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='position' type-id='c723f882' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='normal' type-id='c723f882' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='coarse_height' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='coarse_normal' type-id='c723f882' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5f' id='33f57a65'/>
    <typedef-decl name='__uint16_t' type-id='f0981eed' id='253c2d2a'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='terrain_chunk' type-id='09759fa8' id='c32e23a3'/>
    <typedef-decl name='terrain_object' type-id='70ad1770' id='4dbd3755'/>
    <typedef-decl name='terrain_stream_changes' type-id='95fb2e85' id='5d77f364'/>
    <typedef-decl name='terrain_stream_options' type-id='08d2245a' id='1277dcff'/>
    <typedef-decl name='terrain_vertex' type-id='705791dd' id='cea913e4'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eed'/>
    <qualified-type-def type-id='bc47ccdc' const='yes' id='316a9347'/>
    <pointer-type-def type-id='316a9347' size-in-bits='64' id='37c61497'/>
    <qualified-type-def type-id='c32e23a3' const='yes' id='64414973'/>
    <pointer-type-def type-id='64414973' size-in-bits='64' id='2bc6771b'/>
    <qualified-type-def type-id='2bc6771b' const='yes' id='c339f110'/>
    <pointer-type-def type-id='c339f110' size-in-bits='64' id='8e36be4e'/>
    <qualified-type-def type-id='4dbd3755' const='yes' id='a369d005'/>
    <pointer-type-def type-id='a369d005' size-in-bits='64' id='6e92b9fd'/>
    <qualified-type-def type-id='5d77f364' const='yes' id='dac69bd4'/>
    <pointer-type-def type-id='dac69bd4' size-in-bits='64' id='64a790da'/>
    <qualified-type-def type-id='1277dcff' const='yes' id='c01613af'/>
    <pointer-type-def type-id='c01613af' size-in-bits='64' id='e7c0ba5f'/>
    <qualified-type-def type-id='cea913e4' const='yes' id='baf10eb4'/>
    <pointer-type-def type-id='baf10eb4' size-in-bits='64' id='e77a02ba'/>
    <qualified-type-def type-id='149c6638' const='yes' id='b01a5ac8'/>
    <pointer-type-def type-id='b01a5ac8' size-in-bits='64' id='1b7d11c6'/>
    <function-decl name='terrain_stream_create' mangled-name='terrain_stream_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_create'>
      <parameter type-id='e7c0ba5f' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_stream_free' mangled-name='terrain_stream_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_free'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_stream_focus' mangled-name='terrain_stream_focus' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_focus'>
      <parameter type-id='a0eb0f08' name='x'/>
      <parameter type-id='a0eb0f08' name='y'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_stream_focus_all' mangled-name='terrain_stream_focus_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_focus_all'>
      <parameter type-id='a6370261' name='positions'/>
      <parameter type-id='b59d7dce' name='count'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='terrain_stream_poll' mangled-name='terrain_stream_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_poll'>
      <return type-id='64a790da'/>
    </function-decl>
    <function-decl name='terrain_stream_wait' mangled-name='terrain_stream_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_wait'>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_stream_wait_observed' mangled-name='terrain_stream_wait_observed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_wait_observed'>
      <parameter type-id='10d74766' name='observer'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_stream_height' mangled-name='terrain_stream_height' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_height'>
      <parameter type-id='a0eb0f08' name='x'/>
      <parameter type-id='a0eb0f08' name='y'/>
      <return type-id='a6c45d85'/>
    </function-decl>
    <function-decl name='terrain_stream_normal' mangled-name='terrain_stream_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_normal'>
      <parameter type-id='a0eb0f08' name='x'/>
      <parameter type-id='a0eb0f08' name='y'/>
      <parameter type-id='361f7a7d' name='normal'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_stream_raycast' mangled-name='terrain_stream_raycast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_raycast'>
      <parameter type-id='a6370261' name='origin'/>
      <parameter type-id='a6370261' name='direction'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='terrain_stream_add_crater' mangled-name='terrain_stream_add_crater' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_add_crater'>
      <parameter type-id='a0eb0f08' name='x'/>
      <parameter type-id='a0eb0f08' name='y'/>
      <parameter type-id='a0eb0f08' name='radius'/>
      <parameter type-id='a0eb0f08' name='depth'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_stream_add_pad' mangled-name='terrain_stream_add_pad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_add_pad'>
      <parameter type-id='a0eb0f08' name='x'/>
      <parameter type-id='a0eb0f08' name='y'/>
      <parameter type-id='a0eb0f08' name='radius'/>
      <parameter type-id='a0eb0f08' name='height'/>
      <parameter type-id='a0eb0f08' name='bank'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='terrain_stream_save_edits' mangled-name='terrain_stream_save_edits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_save_edits'>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_stream_load_edits' mangled-name='terrain_stream_load_edits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_stream_load_edits'>
      <parameter type-id='80f4b756' name='json'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <enum-decl name='terrain_status' id='b5607674'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TERRAIN_OK' value='0'/>
      <enumerator name='TERRAIN_BAD_INPUT' value='1'/>
      <enumerator name='TERRAIN_OVER_LIMIT' value='2'/>
      <enumerator name='TERRAIN_NO_MEMORY' value='3'/>
      <enumerator name='TERRAIN_DEVICE_FAILED' value='4'/>
      <enumerator name='TERRAIN_WRITE_FAILED' value='5'/>
      <enumerator name='TERRAIN_DISK_FULL' value='6'/>
      <enumerator name='TERRAIN_CANCELLED' value='7'/>
    </enum-decl>
    <typedef-decl name='terrain_status' type-id='b5607674' id='e6ddcb78'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <function-decl name='terrain_error_status' mangled-name='terrain_error_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_error_status'>
      <return type-id='e6ddcb78'/>
    </function-decl>
    <function-decl name='terrain_error_message' mangled-name='terrain_error_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_error_message'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='terrain_error_json' mangled-name='terrain_error_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_error_json'>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='terrain_error_free' mangled-name='terrain_error_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='terrain_error_free'>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
