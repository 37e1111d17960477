<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" title="Overview"/>
    <tab type="pages" title="Manual" intro="The pages of the manual, in the order of reading."/>
    <tab type="filelist" title="API reference" intro="There is one header for each subject."/>
    <tab type="classlist" title="Structs" intro="Parameters, options and results."/>
    <tab type="globals" title="Index of names" intro=""/>
  </navindex>
</doxygenlayout>
